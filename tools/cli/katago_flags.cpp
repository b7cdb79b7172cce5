#include "tools/cli/katago_flags.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/system.hpp"

namespace hayago {
namespace {

constexpr int kMaxIncludeDepth = 8;

struct PlacedLine {
  std::string text;
  std::string place;
};

void read_katago_config(const std::filesystem::path& file, std::vector<PlacedLine>& lines, int depth = 0) {
  if (depth > kMaxIncludeDepth) throw UsageError(file.string() + " includes itself");
  std::string text = read_file(file, 1);
  text = from_utf16(text).value_or(text);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  int number = 0;
  for (const std::string& whole_line : split(text, '\n')) {
    std::string line(trim(whole_line.substr(0, whole_line.find('#'))));
    ++number;
    if (line.starts_with("@include")) {
      std::erase_if(line, [](char letter) { return letter == '"' || letter == '\''; });
      const std::size_t name = std::min(line.find_first_not_of(" \t=", std::strlen("@include")), line.size());
      read_katago_config(file.parent_path() / line.substr(name), lines, depth + 1);
    } else {
      lines.push_back({line, fmt::format("{}:{}", file.string(), number)});
    }
  }
}

// None if it cannot be read. A client may name a file of KataGo's that was never installed.
std::optional<std::vector<PlacedLine>> try_katago_config(const std::string& file) try {
  std::vector<PlacedLine> lines;
  read_katago_config(file, lines);
  return lines;
} catch (const ReadError& error) {
  print_message(fmt::format("warning: {}; going on without -config", error.what()));
  return std::nullopt;
}

}  // namespace

bool KataGoFlags::parse(CommandLine& command_line, const Arguments& arguments) {
  command_line.add({"override-config", "KEY=VALUE,...", "KataGo's settings, such as maxVisits or maxTime"},
                   [this](const std::string& text) {
                     for (const std::string& line : split(text, ',')) apply(line, "--override-config");
                   });
  Arguments ours;
  Arguments configs;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const std::string& flag = *word;
    if (flag != "-human-model" && flag != "-analysis-threads" && flag != "-config") {
      ours.push_back(flag == "-override-config" || flag == "-quit-without-waiting" ? "-" + flag : flag);
    } else if (++word == arguments.end()) {
      throw UsageError(flag + " needs a value");
    } else if (flag == "-config") {
      configs.push_back(with_home(*word));
    }
  }
  const auto apply_configs = [&] {
    for (const std::string& file : configs) {
      const auto lines = try_katago_config(file);
      if (!lines) continue;
      if (on_config_) std::exchange(on_config_, nullptr)();
      for (const auto& [text, place] : *lines) apply(text, place);
    }
  };
  if (!command_line.parse(ours, apply_configs)) return false;
  if (!unused_.empty()) print_message("these settings of KataGo's have no effect:" + unused_);
  return true;
}

void KataGoFlags::apply(std::string_view line, std::string_view place) {
  if (trim(line).empty()) return;
  const std::size_t equals = line.find('=');
  if (equals == line.npos)
    throw UsageError(fmt::format("{}: expected 'name = value', not '{}'", place, excerpt(line)));
  const std::string key(trim(line.substr(0, equals)));
  std::string value(trim(line.substr(equals + 1)));
  std::erase(value, '"');
  try {
    if (!apply_(key, value)) unused_ += " " + excerpt(key);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
}

bool KataGoGtpSettings::operator()(const std::string& key, const std::string& value) {
  static constexpr auto kOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"maxVisits", "visits"},
      {"maxPlayouts", "visits"},  // What KataGo calls a playout is a visit.
      {"maxTime", "seconds"},
      {"lagBuffer", "lag-margin"},
      {"ponderingEnabled", "ponder"},
      {"rules", "rules"},
  });
  if (key == "allowResignation") {
    allow_resignation(value);
    return true;
  }
  const auto* const found = std::ranges::find(kOptions, key, [](const auto& names) { return names.first; });
  if (found == kOptions.end()) return false;
  // People write a huge number for no limit.
  constexpr double kMostCount = 1e12;
  constexpr double kMostSeconds = 86'400;
  const double number = parse_number<double>(value).value_or(0);
  const Option& option = find_option(found->second);
  const bool is_count = option.name == "visits";
  if (is_count && number > kMostCount) {
    options_.move.visits.reset();
  } else if (key == "maxTime" && number > kMostSeconds) {
    options_.move.seconds.reset();
  } else if (!option.value.parse(options_, value)) {
    throw UsageError(fmt::format("'{}' must be {}, not {}", key, option.value.accepted, excerpt(value)));
  }
  if (is_count) {
    (key == "maxVisits" ? max_visits_ : max_playouts_) = options_.move.visits.value_or(kNoLimit);
    if (const std::uint64_t lower = std::min(max_visits_, max_playouts_); lower != kNoLimit)
      options_.move.visits = lower;
  }
  return true;
}

void KataGoGtpSettings::allow_resignation(const std::string& value) {
  double& threshold = options_.move.resign_threshold;
  if (threshold > 0) resign_threshold_ = threshold;
  const bool is_allowed = same_word(value, "true");
  if (!is_allowed && !same_word(value, "false"))
    throw UsageError(fmt::format("'allowResignation' must be true or false, not {}", excerpt(value)));
  threshold = is_allowed ? resign_threshold_ : 0;
}

}  // namespace hayago
