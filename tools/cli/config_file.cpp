// Boost.Program_options' reader is not used here: it gives no line numbers, and cuts a path at any '#'.

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {
namespace {

constexpr std::size_t kMaxConfigMib = 1;

// Text copied from a web page has these, and an error message could not show them.
std::string with_plain_spaces(std::string_view line) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string plain;
  while (!line.empty()) {
    const bool is_no_break = line.starts_with(kNoBreakSpace);
    plain += is_no_break ? ' ' : line.front();
    line.remove_prefix(is_no_break ? kNoBreakSpace.size() : 1);
  }
  return plain;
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

}  // namespace hayago
