// Flags, help, option strings and config files, on Boost.Program_options.
#include "tools/cli/command_line.hpp"

#include <boost/program_options.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <sstream>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/go/notation.hpp"

namespace hayago {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 110;
constexpr unsigned kHelpTextWidth = 64;
// An abbreviation that works today would stop working when a flag is added.
constexpr int kStyle = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;

BoardSize parse_size_flag(std::string_view text) {
  if (const std::optional<BoardSize> size = parse_size(text)) return *size;
  throw UsageError(fmt::format("--size must be a whole number from {} to {}, or two as in 13x9, not '{}'",
                               kMinBoardSize, kMaxBoardSize, text));
}

void declare(po::options_description& description, const CommandLine::Flag& flag) {
  if (flag.placeholder.empty()) {
    description.add_options()(flag.name.c_str(), flag.help.c_str());
  } else {
    description.add_options()(flag.name.c_str(), po::value<std::string>()->value_name(flag.placeholder),
                              flag.help.c_str());
  }
}

constexpr std::size_t kMaxConfigMib = 1;

// Text copied from a web page has these, and an error message could not show them.
std::string with_plain_spaces(std::string line) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (std::size_t at = 0; (at = line.find(kNoBreakSpace, at)) != std::string::npos;)
    line.replace(at, kNoBreakSpace.size(), " ");
  return line;
}

// What follows the '=', without its quotes or the comment after it.
std::string_view bare_value(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    return text.starts_with('#') ? "" : trim(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
  }
  const std::size_t close = text.find(text.front(), 1);
  if (close == std::string_view::npos) throw OptionError("the closing quote is missing");
  const std::string_view rest = trim(text.substr(close + 1));
  if (!rest.empty() && !rest.starts_with('#')) throw OptionError("text follows the closing quote");
  return text.substr(1, close - 1);
}

void apply_line(std::string_view line, EngineOptions& options, std::set<std::string_view>& seen) {
  if (line.find('\0') != std::string_view::npos)
    throw OptionError("this is not UTF-8 or UTF-16 text; save it as UTF-8");
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  line = trim(line);
  if (line.find('\r') != std::string_view::npos) throw OptionError("lines must end in LF or CR LF");
  if (line.empty() || line.starts_with('#')) return;
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) {
    throw OptionError(fmt::format("expected 'name = value', not '{}'", line));
  }
  const Option& option = find_option(trim(line.substr(0, equals)));
  if (!seen.insert(option.name).second) throw OptionError(fmt::format("{} is set twice", option.name));
  option.set(options, bare_value(line.substr(equals + 1)));
}

std::string read_text(const std::string& file) {
  try {
    const std::string bytes = read_file(file, kMaxConfigMib);
    return from_utf16(bytes).value_or(bytes);
  } catch (const ReadError& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

void CommandLine::add(Flag flag, Handler handler) {
  entries_.push_back({std::move(flag), std::move(handler)});
}

void CommandLine::add_switch(std::string name, std::string help, bool& target) {
  add({std::move(name), "", std::move(help)}, [&target](const std::string&) { target = true; });
}

void CommandLine::add_text(Flag flag, std::string& target) {
  if (!target.empty()) flag.help += fmt::format(" (default: {})", target);
  add(std::move(flag), [&target](const std::string& text) { target = text; });
}

void CommandLine::add_engine_options(EngineOptions& target, std::vector<std::string_view> featured) {
  engine_options_ = &target;
  featured_ = std::move(featured);
  featured_.insert(featured_.end(), {"network", "backend", "device", "threads", "memory"});
}

void CommandLine::add_user_config(UserConfig part) {
  user_config_ = part;
  add({"no-config", "", "leave out your own config file, ~/.config/hayago/hayago.cfg"},
      [](const std::string&) {});
}

void CommandLine::add_example(std::string_view arguments, std::string_view meaning) {
  examples_ += fmt::format("  hayago {}\n      {}\n", arguments, meaning);
}

std::vector<CommandLine::Entry> CommandLine::engine_entries() {
  if (engine_options_ == nullptr) return {};
  EngineOptions& target = *engine_options_;
  std::vector<Entry> entries;
  entries.push_back({{"config", "FILE", "read options from lines of 'name = value'; flags override them"},
                     [&target](const std::string& file) { read_config_file(file, target); }});
  for (const Option& option : option_table()) {
    const auto has_its_name = [&](const Entry& entry) { return entry.flag.name == option.name; };
    if (std::ranges::any_of(entries_, has_its_name)) continue;
    const std::string name(option.name);
    const std::string help(option.help);
    const std::string preset = option.value.print(target);
    const bool is_featured = std::ranges::count(featured_, option.name) > 0;
    const auto set = [&target, &option](const std::string& text) { option.set(target, text); };
    if (option.value.kind == OptionValue::Kind::kSwitch) {
      entries.push_back({{name, "", help + (preset == "true" ? " (the default)" : "")},
                         [set](const std::string&) { set("true"); },
                         is_featured});
      entries.push_back({{"no-" + name, "", "the opposite of --" + name},
                         [set](const std::string&) { set("false"); },
                         is_featured && preset == "true"});
    } else {
      entries.push_back({{name, option.value.placeholder,
                          preset.empty() ? help : fmt::format("{} (default: {})", help, preset)},
                         set,
                         is_featured});
    }
  }
  return entries;
}

bool CommandLine::parse(Arguments arguments, const std::function<void()>& before_flags) {
  std::vector<Entry> entries = engine_entries();
  po::options_description description("Options", kHelpWidth, kHelpTextWidth);
  po::options_description featured("Engine options", kHelpWidth, kHelpTextWidth);
  po::options_description others("More engine options", kHelpWidth, kHelpTextWidth);
  description.add_options()("help,h", "show this help")("help-all",
                                                        "show it with every option, those for tuning too");
  for (const Entry& entry : entries_) declare(description, entry.flag);
  for (const Entry& entry : entries) declare(entry.is_featured ? featured : others, entry.flag);
  if (!entries.empty()) description.add(featured);
  po::options_description all = description;
  if (!entries.empty()) all.add(others);
  entries.insert(entries.end(), entries_.begin(), entries_.end());
  if (all.find_nothrow("network", /*approx=*/false) != nullptr)
    std::ranges::replace(arguments, std::string("-model"), std::string("--network"));  // As KataGo spells it.

  try {
    auto given = po::command_line_parser(arguments).options(all).style(kStyle).run().options;
    const bool wants_all = std::ranges::count(given, "help-all", &po::option::string_key) > 0;
    if (wants_all || std::ranges::count(given, "help", &po::option::string_key) > 0) {
      std::cout << heading_ << "\n\n";
      if (!examples_.empty()) std::cout << "Examples:\n" << examples_ << '\n';
      std::cout << (wants_all ? all : description);
      return false;
    }
    const auto apply = [&](const po::option& option) {
      const std::string value = option.value.empty() ? "" : option.value.front();
      if (option.original_tokens.size() > 1 && value.starts_with("--")) {
        throw UsageError(fmt::format("--{} needs a value before {}", option.string_key, value));
      }
      const auto entry = std::ranges::find(entries, option.string_key,
                                           [](const Entry& e) -> const std::string& { return e.flag.name; });
      if (entry != entries.end()) {
        entry->handler(value);
      } else if (operands_ != nullptr) {
        operands_->push_back(value);
      } else {
        throw UsageError(fmt::format("unexpected argument '{}'", value));
      }
    };
    if (user_config_ && std::ranges::count(given, "no-config", &po::option::string_key) == 0)
      read_user_config(*user_config_, *engine_options_);
    // Flags override a config file wherever they stand.
    const auto flags = std::ranges::stable_partition(
        given, [](const po::option& option) { return option.string_key == "config"; });
    std::for_each(given.begin(), flags.begin(), apply);
    if (before_flags) before_flags();
    std::ranges::for_each(flags, apply);
  } catch (const po::error& error) {
    throw UsageError(error.what());
  } catch (const OptionError& error) {
    throw UsageError(fmt::format("--{}", error.what()));
  }
  return true;
}

void protect_input(std::string_view flag, const std::string& output, const std::string& input) {
  if (std::error_code absent;
      std::filesystem::is_regular_file(input, absent) && std::filesystem::equivalent(output, input, absent))
    throw UsageError(
        fmt::format("--{} {} would write to the input {}; name another file", flag, output, input));
}

void CommandLine::add_sizes(std::string help, std::vector<BoardSize>& target) {
  add({"size", "N,...", std::move(help)}, [&target](const std::string& text) {
    target.clear();
    for (const std::string& size : split(text, ',')) target.push_back(parse_size_flag(size));
  });
}

void CommandLine::add_size(std::string help, BoardSize& target) {
  help += fmt::format(" (default {})", format_size(target));
  add({"size", "N|WxH", std::move(help)},
      [&target](const std::string& text) { target = parse_size_flag(text); });
}

void CommandLine::add_shard(Shard& target) {
  add({"shard", "I/N", "play only part I of N, counted from 1"}, [&target](const std::string& text) {
    constexpr int kMaxShards = 1'000'000;
    const auto parts = split(text, '/');
    if (parts.size() != 2) throw UsageError(fmt::format("--shard must be I/N, not '{}'", text));
    const int count = parse_flag_number("shard N", parts[1], 1, kMaxShards);
    target = {parse_flag_number("shard I", parts[0], 1, count), count};
  });
}

void CommandLine::add_engine_option(std::string_view name, EngineOptions& target,
                                    std::string_view help_prefix) {
  const Option& option = find_option(name);
  add({std::string(name), option.value.placeholder, fmt::format("{}{}", help_prefix, option.help)},
      [&option, &target](const std::string& text) { option.set(target, text); });
}

void print_message(std::string_view message) { std::cerr << "hayago: " << message << '\n'; }

EngineOptions default_engine_options() {
  const Allowance allowance = machine_allowance();
  return EngineOptions::for_machine(allowance.cores, allowance.bytes >> 20);
}

EngineOptions parse_engine_options(const std::string& flags, EngineOptions options) {
  const Arguments arguments = split_arguments(flags);
  if (std::ranges::any_of(
          arguments, [](const std::string& word) { return word.starts_with("--help") || word == "-h"; })) {
    throw UsageError("--help is not an engine option; 'hayago --help-all' lists them");
  }
  CommandLine command_line("");
  command_line.add_engine_options(options);
  std::ignore = command_line.parse(arguments);
  return options;
}

Arguments split_arguments(const std::string& text) {
  try {
    return po::split_unix(text);
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("cannot split '{}' into arguments: {}", text, error.what()));
  }
}

// Boost.Program_options' reader is not used here: it gives no line numbers, and cuts a path at any '#'.
void read_config_file(const std::string& file, EngineOptions& options) {
  std::istringstream in(read_text(file));
  EngineOptions result = options;
  std::set<std::string_view> seen;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    try {
      apply_line(with_plain_spaces(line), result, seen);
    } catch (const OptionError& error) {
      throw UsageError(fmt::format("{}:{}: {}", file, number, excerpt(error.what())));
    }
  }
  options = result;
}

void read_user_config(UserConfig part, EngineOptions& options) {
  const std::filesystem::path file = user_config_file();
  // A link that leads nowhere is a fault to report.
  if (std::error_code absent; !exists(std::filesystem::symlink_status(file, absent))) return;
  EngineOptions read = options;
  read_config_file(file, read);
  for (std::string* path : {&read.evaluator.network, &read.evaluator.weights, &read.client.log}) {
    if (!path->empty()) *path = file.parent_path() / *path;
  }
  if (part == UserConfig::kAll) options = read;
  options.evaluator = read.evaluator;
  options.search.threads = read.search.threads;
  options.search.memory_mib = read.search.memory_mib;
  options.client.encoding = read.client.encoding;
}

}  // namespace hayago
