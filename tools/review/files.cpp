#include "tools/review/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/files.hpp"
#include "engine/base/hashing.hpp"
#include "engine/base/words.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSgfSuffix = ".review.sgf";

// A .gib or .ngf beside an .sgf of its name has been converted, and is the same game.
bool is_record(const fs::path& file) {
  const std::string extension = squashed(file.extension().string());
  std::error_code unreachable;
  return extension == "sgf" || ((extension == "gib" || extension == "ngf") &&
                                !fs::exists(fs::path(file).replace_extension("sgf"), unreachable));
}

// Hidden files are not the user's games: macOS leaves a ._game.sgf beside each that it copies.
void add_records(const fs::path& folder, std::vector<fs::path>& files, std::vector<std::string>& faults) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& file = entry.path();
    if (std::error_code unreachable; entry.is_directory(unreachable)) {
      if (!entry.is_symlink()) add_records(file, files, faults);
    } else if (is_record(file) && !is_review(file) && !file.filename().string().starts_with('.') &&
               entry.is_regular_file(unreachable)) {
      files.push_back(file);
    }
  }
  if (error) faults.push_back(fmt::format("cannot read {}: {}", folder.string(), error.message()));
}

std::vector<fs::path> records_in(const fs::path& folder, std::vector<std::string>& faults) {
  std::vector<fs::path> files;
  add_records(folder, files, faults);
  if (files.empty()) faults.push_back(fmt::format("{} holds no .sgf, .gib or .ngf file", folder.string()));
  std::ranges::sort(files);
  return files;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

// Where a review does not name its source, the players' names have to do.
bool is_review_of(std::string_view text, const SgfGame& record, const std::string& source) {
  if (!is_unedited(std::string(text))) return false;
  const SgfGame old = read_sgf(text);
  const std::string old_source = old.tree.text(SgfTree::kRoot, kSourceProperty);
  const bool has_same_players =
      old.info.black_name == record.info.black_name && old.info.white_name == record.info.white_name;
  // The game may have gone on since.
  const auto is_start_of = [](const Game* start, const Game* whole) {
    return start->start_board().hash() == whole->start_board().hash() &&
           std::ranges::mismatch(start->moves(), whole->moves()).in1 == start->moves().end();
  };
  const std::vector<const Game*> old_runs = runs_of(old);
  return (old_source.empty() ? has_same_players : old_source == source) &&
         std::ranges::mismatch(old_runs, runs_of(record), is_start_of).in1 == old_runs.end();
}

FileKind figures_kind(std::string name, std::string mark, const std::string& source) {
  return {std::move(name),
          [=](std::string_view text) {
            return contains(text, mark) &&
                   (!contains(text, R"("source":")") || contains(text, R"("source":")" + source));
          },
          kMaxSgfMib << 20};
}

std::string source_of(const fs::path& input, const fs::path& stem) {
  const auto real_place = [](const fs::path& file) {
    std::error_code unreachable;
    return fs::weakly_canonical(fs::absolute(file).parent_path(), unreachable);
  };
  return fmt::format(
      "{:016x}",
      mix_bytes(0, (real_place(input).lexically_relative(real_place(stem)) / input.filename()).string()));
}

}  // namespace

std::vector<Input> find_inputs(const Arguments& operands, const fs::path& out,
                               std::vector<std::string>& faults) {
  std::vector<Input> inputs;
  const auto add = [&](const fs::path& file, const fs::path& place_in_out) {
    fs::path stem = out.empty() ? file : out / place_in_out;
    inputs.push_back({file, is_record(file) ? stem.replace_extension() : stem});
  };
  for (const fs::path operand : operands) {
    if (std::error_code unreachable; !fs::is_directory(operand, unreachable)) {
      add(operand, operand.filename());
    } else {
      for (const fs::path& file : records_in(operand, faults)) add(file, file.lexically_relative(operand));
    }
  }
  return inputs;
}

bool is_review(const fs::path& file) {
  return file.string().ends_with(kSgfSuffix) || file.filename() == kProblemsFile;
}

Outputs::Outputs(const std::string& stem, const fs::path& input, const SgfGame& record)
    : source(source_of(input, stem)),
      sgf{stem + std::string(kSgfSuffix),
          {"an unedited review of this game",
           [&record, key = source](std::string_view text) { return is_review_of(text, record, key); },
           kMaxSgfMib << 20}},
      page{stem + ".review.html", figures_kind("the page of this game's review", "<!-- review ", source)},
      json{stem + ".review.json",
           figures_kind("the figures of this game's review", R"("engine":"Hayago )", source)},
      // A crash may have cut its first line anywhere.
      progress{stem + ".review.progress", {"an unfinished review", [](std::string_view text) {
                                             constexpr std::string_view kStart = R"({"version":1,"key":)";
                                             return kStart.starts_with(trim(trim(text).substr(
                                                 0, std::min(trim(text).find('\n'), kStart.size()))));
                                           }}} {}

void Outputs::require_replaceable() const {
  for (const File* file : {&sgf, &page, &json, &progress}) file->kind.require(file->path);
}

}  // namespace hayago::review
