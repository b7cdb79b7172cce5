// Loading and saving SGF files.
#include <fmt/format.h>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "gtp/commands.hpp"

namespace hayago::gtp {
namespace {

// GTP has no quoting, but people have spaces in file names, and GoGui puts quotes round those.
std::string read_file_name(Arguments& arguments, bool number_may_follow) {
  std::string name = arguments.word("a file name");
  while (!arguments.empty() &&
         !(number_may_follow && arguments.size() == 1 && is_whole_number(arguments.peek()))) {
    name += " " + arguments.word("");
  }
  const bool quoted = name.size() > 2 && name.starts_with('"') && name.ends_with('"');
  return quoted ? name.substr(1, name.size() - 2) : name;
}

std::string loadsgf(Session& session, Arguments& arguments) {
  const std::string file = read_file_name(arguments, true);
  EngineOptions options = session.player.options();
  SgfReadOptions reading{
      .komi = session.chosen_komi, .rules = rules_for(options), .encoding = options.client.encoding};
  if (!arguments.empty()) reading.before_move = arguments.count();
  if (reading.before_move == 0) throw_syntax_error("a move number, counted from 1", "0");
  try {
    SgfGame record = read_sgf(read_sgf_file(file), reading);
    options.game.rules = record.game.rules();
    record.game.set_rules(rules_for(options));  // Keeps a chosen handicap compensation.
    for (const std::string& warning : record.warnings) {
      session.output.message(fmt::format("warning: {}: {}", printable(file), warning));
    }
    session.start_game(record.game);
    session.loaded_record = std::move(record);
  } catch (const SgfError& error) {
    throw Failure(fmt::format("cannot load file: {}", error.what()));
  }
  return "";
}

bool holds_one_game(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  int games = 0;
  const auto count = [&](const auto&) { ++games; };
  try {
    if (trim(text).starts_with('(')) read_sgf_collection(text, count, count);
  } catch (const SgfError&) {
    return false;
  }
  return games == 1;
}

std::string printsgf(Session& session, Arguments& arguments) {
  const std::string file = arguments.empty() ? "-" : read_file_name(arguments, false);
  const auto& source = session.loaded_record;
  std::string text = write_sgf(source ? record_game(session.game, *source) : record_game(session.game));
  if (file == "-") return text;
  try {
    Draft(file, {"an SGF file of one game", holds_one_game, kMaxSgfMib << 20}).publish(text);
  } catch (const std::runtime_error& error) {
    throw Failure(error.what());
  }
  return "";
}

}  // namespace

Commands record_commands() {
  return {
      {"loadsgf", kAnyNumber, loadsgf},
      {"printsgf", kAnyNumber, printsgf},
  };
}

}  // namespace hayago::gtp
