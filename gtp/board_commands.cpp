// Setting up, changing, loading and saving a game. None of these searches.
#include <fmt/format.h>

#include <cmath>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"
#include "gtp/server.hpp"

namespace hayago::gtp {
namespace {

void start_empty_game(Session& session, BoardSize size) {
  session.start_game(Game(size, session.game.komi(), rules_for(session.player.options())));
}

void boardsize(Session& session, Arguments& arguments) {
  BoardSize size = arguments.integer();
  if (!arguments.empty()) size.height = arguments.integer();
  if (!size.is_supported()) throw Failure("unacceptable size");
  start_empty_game(session, size);
}

void clear_board(Session& session, Arguments&) { start_empty_game(session, session.game.size()); }

void komi(Session& session, Arguments& arguments) {
  const double points = arguments.number();
  if (std::abs(points) > kMaxKomi) throw Failure(fmt::format("komi must be from -{0} to {0}", kMaxKomi));
  session.game.set_komi(points);
  session.chosen_komi = points;
}

std::string get_komi(Session& session, Arguments&) { return fmt::to_string(session.game.komi()); }

std::string get_rules(Session& session, Arguments&) { return format_rules_as_json(session.game.rules()); }

void change_rules(Session& session, const std::string& text, std::string_view quoted) {
  const std::optional<Rules> rules = parse_rules(text);
  if (!rules) throw Failure(fmt::format("unknown rules '{}'", excerpt(quoted)));
  EngineOptions options = session.player.options();
  options.game.rules = *rules;
  session.set_options(options);
  session.game.set_rules(rules_for(options));  // A loaded record may have had its own.
}

void set_rules(Session& session, Arguments& arguments) {
  std::string name = arguments.word("a rule set");
  while (!arguments.empty()) name += " " + arguments.word("a rule set");  // JSON may hold spaces.
  change_rules(session, name, name);
}

// Of two values for one key, the later counts.
void set_rule(Session& session, Arguments& arguments) {
  std::string rule = arguments.word("a rule");
  rule += " " + arguments.word("a value");
  change_rules(session, format_rules_as_json(session.game.rules()) + rule, rule);
}

void play_next(Game& game, Arguments& arguments) {
  const Color color = arguments.color();
  const std::string vertex = arguments.lower_case_word("a vertex");
  if (vertex == "resign") return;  // Some relays pass on whatever the opponent answered.
  const Move move = parse_vertex(vertex, game.size());
  if (game.check(color, move) != Legality::kLegal) throw Failure("illegal move");
  game.play(color, move);
}

void play(Session& session, Arguments& arguments) { play_next(session.game, arguments); }

void play_sequence(Session& session, Arguments& arguments) {
  Game& game = session.game;
  const std::size_t old_length = game.moves().size();
  const Color old_turn = game.to_move();
  try {
    while (!arguments.empty()) play_next(game, arguments);
  } catch (...) {
    while (game.moves().size() > old_length) game.undo();
    game.set_to_move(old_turn);
    throw;
  }
}

void undo(Session& session, Arguments& arguments) {
  const int count = arguments.empty() ? 1 : arguments.count();
  if (count > std::ssize(session.game.moves())) throw Failure("cannot undo");
  for (int i = 0; i < count; ++i) session.game.undo();
  session.ponder_position.reset();
}

void require_empty_board(const Game& game) {
  if (!game.board().empty()) throw Failure("board not empty");
}

std::string place_handicap(Game& game, int stones, int max_stones,
                           std::vector<Point> (*layout)(BoardSize, int)) {
  require_empty_board(game);
  if (stones < 2 || stones > max_stones) throw Failure("invalid number of stones");
  const std::vector<Point> points = layout(game.size(), stones);
  game.place_handicap(points);
  game.declare_handicap(static_cast<int>(points.size()));  // No diagram arrives this way.
  return format_points(points);
}

std::string place_fixed(Session& session, Arguments& arguments) {
  Game& game = session.game;
  return place_handicap(game, arguments.integer(), max_fixed_handicap(game.size()), fixed_handicap);
}

std::string place_free(Session& session, Arguments& arguments) {
  Game& game = session.game;
  return place_handicap(game, arguments.integer(), game.board().point_count() - 1, free_handicap);
}

void set_free_handicap(Session& session, Arguments& arguments) {
  require_empty_board(session.game);
  std::vector<Point> points;
  while (!arguments.empty()) {
    const auto move = parse_move(arguments.word("a vertex"), session.game.size());
    if (!move || move->is_pass()) throw Failure("bad vertex list");
    points.push_back(move->point());
  }
  try {
    session.game.place_handicap(points);
  } catch (const GameError&) {
    throw Failure("bad vertex list");
  }
}

Board with_stones(Board board, Arguments& arguments) {
  while (!arguments.empty()) {
    const Color color = arguments.color();
    const Move move = arguments.move(board.size());
    if (move.is_pass()) throw_syntax_error("a point", "pass");
    if (board.at(move.point())) throw Failure(format_move(move) + " is occupied");
    board.set(move.point(), color);
  }
  return board;
}

void setup(Session& session, Arguments& arguments) {
  session.game.set_up(with_stones(session.game.board(), arguments), session.game.to_move());
}

void set_position(Session& session, Arguments& arguments) {
  Game game(session.game.size(), session.game.komi(), session.game.rules());
  game.set_up(with_stones(game.board(), arguments), Color::kBlack);
  session.start_game(game);
}

void setup_player(Session& session, Arguments& arguments) { session.game.set_to_move(arguments.color()); }

std::string showboard(Session& session, Arguments&) {
  const Game& game = session.game;
  const Move last_move = game.moves().empty() ? Move::pass() : game.moves().back().move;
  return fmt::format("{} to move, komi {}, {} rules, captured by black {}, by white {}\n{}",
                     color_name(game.to_move()), game.komi(), format_rules(game.rules()),
                     game.prisoners(Color::kBlack), game.prisoners(Color::kWhite),
                     format_diagram(game.board(), last_move));
}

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

void loadsgf(Session& session, Arguments& arguments) {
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

Commands board_commands() {
  return {
      {"boardsize", 2, boardsize},
      {"rectangular_boardsize", 2, boardsize},
      {"clear_board", 0, clear_board},
      {"komi", 1, komi},
      {"get_komi", 0, get_komi},
      {"kgs-rules", 1, set_rules},
      {"kata-set-rules", kAnyNumber, set_rules},
      {"kata-set-rule", 2, set_rule},
      {"kata-get-rules", 0, get_rules},
      {"play", 2, play},
      {"gogui-play_sequence", kAnyNumber, play_sequence},
      {"undo", 0, undo},
      {"gg-undo", 1, undo},
      {"fixed_handicap", 1, place_fixed},
      {"place_free_handicap", 1, place_free},
      {"set_free_handicap", kAnyNumber, set_free_handicap},
      {"set_position", kAnyNumber, set_position},
      {"gogui-setup", kAnyNumber, setup},
      {"gogui-setup_player", 1, setup_player},
      {"showboard", 0, showboard},
      {"loadsgf", kAnyNumber, loadsgf},
      {"printsgf", kAnyNumber, printsgf},
  };
}

}  // namespace hayago::gtp
