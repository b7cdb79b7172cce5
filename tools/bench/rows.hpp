// The bench's output: a table, or one JSON object a line.
#pragma once

#include <string>

#include "tools/bench/measure.hpp"

namespace hayago::bench {

struct Row {
  bool search = false;
  BackendInfo backend;
  int threads = 0;
  Task task;
  int opening_moves = 0;
  Measurement measurement;
  std::optional<double> cpu_rate;  // Of the same task, beside a GPU.
  std::optional<int> suggested_threads;
  // The time that a card would take for the search's work if nothing held it up, as a share of the search's.
  std::optional<double> gpu_share;
};

std::string_view policy_name(PlayoutKind policy);

std::string table_heading(const BackendInfo& backend, bool search, int threads);
std::string table_line(const Row& row);
std::string json_line(const Row& row);

// In plain words, from a search with the player's settings.
std::string closing_lines(const Row& search);

std::string inference_heading(const BackendInfo& backend, int threads);
std::string table_line(const InferenceRow& row);
std::string json_line(const InferenceRow& row);

}  // namespace hayago::bench
