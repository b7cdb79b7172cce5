// Writes a game as SGF.
#include <fmt/format.h>

#include "engine/go/notation.hpp"
#include "engine/sgf/info_properties.hpp"
#include "engine/text/encoding.hpp"

namespace hayago {
namespace {

constexpr std::size_t kMovesPerLine = 12;

// Nothing if the text is empty. Only a comment may have line breaks.
std::string text_property(std::string_view name, std::string_view text) {
  if (text.empty()) return {};
  std::string value;
  for (const char letter : valid_utf8(text)) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ' && (letter != '\n' || name != "C");
    if (letter == ']' || letter == '\\') value += '\\';
    value += is_control ? ' ' : letter;
  }
  return fmt::format("{}[{}]", name, value);
}

std::string move_value(Move move, int size) {
  if (move.is_pass()) return "[]";
  const Point point = move.point();
  return {'[', static_cast<char>('a' + point.column), static_cast<char>('a' + size - 1 - point.row), ']'};
}

std::string setup_property(const Board& board, Color color) {
  std::string values;
  for (const Point point : board.points()) {
    if (board.at(point) == color) values += move_value(Move(point), board.size());
  }
  return values.empty() ? values : fmt::format("A{}{}", color_letter(color), values);
}

std::string_view rules_value(RuleSet set) {
  switch (set) {
    case RuleSet::kJapanese: return "Japanese";
    case RuleSet::kAga: return "AGA";
    case RuleSet::kTrompTaylor: return "Tromp-Taylor";
    case RuleSet::kNewZealand: return "NZ";
    case RuleSet::kChinese: break;
  }
  return "Chinese";
}

// With a decimal point, which tells a komi of 375 from Fox's hundredths, and never with an exponent.
std::string komi_value(double komi) {
  std::string text = fmt::format("{:.6f}", komi);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

std::string opening(const Game& game, const GameInfo& info) {
  std::string text = fmt::format("(;FF[4]GM[1]CA[UTF-8]SZ[{}]KM[{}]RU[{}]", game.size(),
                                 komi_value(game.komi()), rules_value(game.rules().set));
  if (game.handicap() > 0) text += fmt::format("HA[{}]", game.handicap());
  for (const auto& [name, field] : sgf::kInfoProperties) text += text_property(name, info.*field);
  const Board& start = game.start_board();
  text += setup_property(start, Color::kBlack) + setup_property(start, Color::kWhite);
  if (!start.empty() || game.start_color() == Color::kWhite) {
    text += fmt::format("PL[{}]", color_letter(game.start_color()));
  }
  return text;
}

}  // namespace

std::string write_sgf(const Game& game, const GameInfo& info, const std::vector<std::string>& move_comments) {
  std::string text = opening(game, info);
  const std::span<const PlayedMove> moves = game.moves();
  for (std::size_t index = 0; index < moves.size(); ++index) {
    if (index % kMovesPerLine == 0) text += '\n';
    text +=
        fmt::format(";{}{}", color_letter(moves[index].color), move_value(moves[index].move, game.size()));
    if (index < move_comments.size()) text += text_property("C", move_comments[index]);
  }
  if (!moves.empty() && moves.back().color == game.to_move()) {
    text += fmt::format(";PL[{}]", color_letter(game.to_move()));
  }
  return text + ")\n";
}

}  // namespace hayago
