// KataGo's flags and config files, so that a client that is set up for KataGo can start Hayago in its place.
#pragma once

#include "engine/search/request.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {

// False for a setting that has no effect. Throws UsageError for a bad value.
using ApplyKataGoSetting = std::function<bool(const std::string& key, const std::string& value)>;

class KataGoFlags {
 public:
  // `on_config` is called before the first setting from a file.
  explicit KataGoFlags(ApplyKataGoSetting apply, std::function<void()> on_config = {})
      : apply_(std::move(apply)), on_config_(std::move(on_config)) {}

  // Parses arguments among which are KataGo's, with their one dash. Its config files go first, so that every
  // flag overrides them. It names the settings that have no effect, and returns false if it printed the help.
  [[nodiscard]] bool parse(CommandLine& command_line, const Arguments& arguments);

 private:
  void apply(std::string_view line, std::string_view place);

  ApplyKataGoSetting apply_;
  std::function<void()> on_config_;
  std::string unused_;
};

// Those of KataGo's settings for GTP that Hayago has an option for.
class KataGoGtpSettings {
 public:
  explicit KataGoGtpSettings(EngineOptions& options) : options_(options) {}

  // As ApplyKataGoSetting. A key's last value counts.
  bool operator()(const std::string& key, const std::string& value);

 private:
  void allow_resignation(const std::string& value);

  EngineOptions& options_;
  std::uint64_t max_visits_ = kNoLimit;  // The lower of these two holds.
  std::uint64_t max_playouts_ = kNoLimit;
  double resign_threshold_ = 0;  // From before resigning was forbidden.
};

}  // namespace hayago
