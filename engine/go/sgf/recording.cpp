// Puts a game into a tree: a new one, or that of the record which it was loaded from.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/go/notation.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago {
namespace {

constexpr auto kTermNames = std::to_array<std::string_view>({"FF", "GM", "CA", "AP", "SZ", "KM", "RU"});

// By RuleSet, as far as SGF has names.
std::string rules_property(const Rules& rules) {
  constexpr std::array kNames{"Chinese", "Japanese", "AGA", "Tromp-Taylor", "NZ", "GOE"};
  const auto set = static_cast<std::size_t>(rules.set);
  return set < kNames.size() ? kNames[set] : format_rules(rules);
}

// With a decimal point, which tells a komi of 375 from Fox's hundredths, and never with an exponent.
std::string komi_value(double komi) {
  std::string text = fmt::format("{:.6f}", komi);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

std::string color_value(Color color) { return {color_letter(color)}; }

// They open the root, in place of any that the main line had.
void set_terms(SgfTree& tree, const Game& game, const std::string& rules) {
  for (const SgfTree::Node node : tree.main_line()) {
    std::erase_if(tree.properties(node), [](const SgfProperty& property) {
      return std::ranges::count(kTermNames, property.name) > 0 || sgf::is_server_komi(property);
    });
  }
  std::vector<SgfProperty> terms = {
      {"FF", "4"},
      {"GM", "1"},
      {"CA", "UTF-8"},
      {"AP", std::string(sgf::kApplication)},
      {"SZ", game.size().is_square() ? std::to_string(game.size().width)
                                     : fmt::format("{}:{}", game.size().width, game.size().height)},
      {"KM", komi_value(game.komi())},
      {"RU", rules}};
  auto& root = tree.properties(SgfTree::kRoot);
  root.insert(root.begin(), terms.begin(), terms.end());
}

void add_start(SgfTree& tree, const Game& game) {
  const Board& start = game.start_board();
  auto& root = tree.properties(SgfTree::kRoot);
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    for (const Point point : start.points()) {
      if (start.at(point) != color) continue;
      root.push_back({{'A', color_letter(color)}, sgf::move_value(Move(point), start.size())});
    }
  }
  if (!start.empty() || game.start_color() == Color::kWhite) {
    root.push_back({"PL", color_value(game.start_color())});
  }
}

// Other programs do not take all that Hayago reads.
void use_standard_values(std::vector<SgfProperty>& properties, BoardSize size) {
  for (SgfProperty& property : properties) {
    if (property.name == "PL") {
      const std::optional<Color> color = sgf::parse_color_value(property.value);
      property.value = color ? color_value(*color) : "";
    } else if (property.is_move() || property.is_setup()) {
      const std::optional<Move> move = sgf::parse_move_value(property.value, size);
      if (move) property.value = sgf::move_value(*move, size);
    }
  }
  std::erase_if(properties, [](const SgfProperty& property) {
    return property.value.empty() && (property.name == "PL" || property.is_setup());
  });
}

// Passes over the nodes that only comment on the position.
SgfTree::Node last_node_of_position(const SgfTree& tree, SgfTree::Node node) {
  const auto changes_board = [](const SgfProperty& property) {
    return property.is_move() || property.is_setup();
  };
  while (!tree.children(node).empty() &&
         std::ranges::none_of(tree.properties(tree.children(node).front()), changes_board)) {
    node = tree.children(node).front();
  }
  return node;
}

// Makes the move the main line after `parent`, by the variation that has it if there is one.
SgfTree::Node follow(SgfTree& tree, SgfTree::Node parent, PlayedMove played, BoardSize size) {
  const auto has_move = [&](SgfTree::Node child) {
    return std::ranges::any_of(tree.properties(child), [&](const SgfProperty& property) {
      return property.name == color_value(played.color) &&
             property.value == sgf::move_value(played.move, size);
    });
  };
  const auto children = tree.children(parent);
  const auto known = std::ranges::find_if(children, has_move);
  const SgfTree::Node child = known != children.end() ? *known : tree.add_move(parent, played, size);
  tree.promote(parent, child);
  return child;
}

// Whom a reader would give the turn at the end of the main line, if the line says.
std::optional<Color> last_turn(const SgfTree& tree) {
  std::optional<Color> turn;
  for (const SgfTree::Node node : tree.main_line()) {
    for (const SgfProperty& property : tree.properties(node)) {
      if (property.name == "PL") turn = sgf::parse_color_value(property.value);
      if (property.is_move()) turn = property.name == "B" ? Color::kWhite : Color::kBlack;
    }
  }
  return turn;
}

void set_last_turn(SgfTree& tree, SgfTree::Node last, const Game& game) {
  const std::optional<Color> turn = last_turn(tree);
  const bool is_plain_start = game.board().empty() && game.handicap() == 0 && game.to_move() == Color::kBlack;
  if (turn == game.to_move() || (!turn && is_plain_start)) return;
  // A move and a PL may not share a node.
  if (std::ranges::any_of(tree.properties(last), &SgfProperty::is_move)) last = tree.add_child(last);
  tree.set_text(last, "PL", color_value(game.to_move()));
}

}  // namespace

SgfTree record_game(const Game& game, const GameInfo& info, const std::vector<std::string>& move_comments) {
  SgfTree tree;
  set_terms(tree, game, rules_property(game.rules()));
  if (game.handicap() > 0) tree.set_text(SgfTree::kRoot, "HA", std::to_string(game.handicap()));
  for (const auto& [name, field] : sgf::kInfoProperties) {
    std::string text = info.*field;
    if (name != "C") std::ranges::replace(text, '\n', ' ');
    tree.set_text(SgfTree::kRoot, name, text);
  }
  add_start(tree, game);
  SgfTree::Node node = SgfTree::kRoot;
  for (std::size_t index = 0; index < game.moves().size(); ++index) {
    node = tree.add_move(node, game.moves()[index], game.size());
    if (index < move_comments.size()) tree.add_comment(node, move_comments[index]);
  }
  set_last_turn(tree, node, game);
  return tree;
}

SgfTree record_game(const Game& game, const SgfGame& source) {
  if (game.start_board() != source.game.start_board()) return record_game(game, source.info);
  SgfTree tree = source.tree;
  for (SgfTree::Node node = 0; node < tree.node_count(); ++node)
    use_standard_values(tree.properties(node), game.size());
  // The record's own name for its rules says more than Hayago's: "Korean".
  const SgfProperty* const rules = sgf::find_property(source.tree, "RU");
  const bool keeps_rules =
      rules != nullptr && format_rules(game.rules()) == format_rules(source.game.rules());

  SgfTree::Node node = last_node_of_position(tree, source.nodes.front());
  for (const PlayedMove& played : game.moves()) {
    node = last_node_of_position(tree, follow(tree, node, played, game.size()));
  }
  tree.remove_children(node);
  set_terms(tree, game, keeps_rules ? rules->value : rules_property(game.rules()));
  set_last_turn(tree, node, game);
  return tree;
}

}  // namespace hayago
