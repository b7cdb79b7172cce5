// Reads and writes game records in the Smart Game Format, with their variations and every property, known or
// not.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/go/game.hpp"

namespace hayago {

// The message is one line with the cause and, where there is one, the place: "line 3: ...".
class SgfError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One value: AB[aa][bb] is two of these.
struct SgfProperty {
  std::string name;   // In capitals.
  std::string value;  // UTF-8, with SGF's escapes.
  int line = 0;       // In the file that it came from.

  bool is_move() const { return name == "B" || name == "W"; }
  bool is_setup() const { return name == "AB" || name == "AW" || name == "AE"; }
  // "line 3: KM[six] cause"
  std::string describe(std::string_view cause) const;
};

// Nodes are numbers, which stay valid whatever is added. Nothing recurses, since trees may be very deep.
class SgfTree {
 public:
  using Node = int;
  static constexpr Node kRoot = 0;

  int node_count() const { return static_cast<int>(nodes_.size()); }
  // The first carries on the node's line, and the others are its variations.
  std::span<const Node> children(Node node) const { return nodes_[node].children; }
  // From the root, by the first child at every fork.
  std::vector<Node> main_line() const;

  const std::vector<SgfProperty>& properties(Node node) const { return nodes_[node].properties; }
  std::vector<SgfProperty>& properties(Node node) { return nodes_[node].properties; }
  // Without escapes. Empty if the node has no such property.
  std::string text(Node node, std::string_view name) const;
  // Replaces the property. An empty text removes it.
  void set_text(Node node, std::string_view name, std::string_view text);
  // As a new paragraph after any comment that the node has.
  void add_comment(Node node, std::string_view text);

  // Both add the parent's last variation, and return it. Moves are not checked.
  Node add_child(Node parent);
  Node add_move(Node parent, PlayedMove played, BoardSize board_size);
  // Makes a child the first. The others keep their order.
  void promote(Node parent, Node child);
  void remove_children(Node node) { nodes_[node].children.clear(); }

 private:
  struct Contents {
    std::vector<SgfProperty> properties;
    std::vector<Node> children;
  };

  std::vector<Contents> nodes_ = std::vector<Contents>(1);
};

inline constexpr std::size_t kMaxSgfMib = 256;
inline constexpr int kMaxSgfNesting = 100'000;          // Some servers open a variation at every move.
inline constexpr std::size_t kMaxSgfItems = 2'000'000;  // The nodes and values of one game.

// What a record says beside the game itself. Empty fields are absent from the file.
struct GameInfo {
  std::string black_name;
  std::string white_name;
  std::string black_rank;
  std::string white_rank;
  std::string result;
  std::string date;
  std::string event;
  std::string comment;  // Of the root node.

  friend bool operator==(const GameInfo&, const GameInfo&) = default;
};

// What a record leaves out, and the reader has filled in.
struct Assumptions {
  bool komi = false;
  bool rules = false;
  bool handicap_stones = false;
};

// All text is UTF-8.
struct SgfGame {
  Game game;  // The main line, since its last setup.
  GameInfo info;
  SgfTree tree;
  // Where `game` lies in the tree: nodes[n] holds the position after n of its moves.
  std::vector<SgfTree::Node> nodes = {SgfTree::kRoot};
  std::vector<std::string> warnings;  // A line for each fault that the game could do without.
  std::vector<Game> earlier;          // The runs of moves that a later setup ended.
  Assumptions assumed;
};

struct SgfReadOptions {
  std::optional<int> before_move;  // Stops before this move, counted from 1, as `loadsgf` does.
  std::optional<double> komi = 0;  // For a record that gives none. Empty for the usual one.
  Rules rules;                     // For a record that names none, or unknown ones.
  std::string encoding;            // Likewise. If empty: UTF-8, or else Latin-1.
};

// The main line of the first game. Tygem's and WBaduk's records are read too. Throws SgfError.
SgfGame read_sgf(std::string_view text, const SgfReadOptions& options = {});

// Visits each game in turn. One that is broken or cannot be replayed goes to `skip`. Throws SgfError if the
// text has no game.
void read_sgf_collection(std::string_view text, const std::function<void(const SgfGame&)>& visit,
                         const std::function<void(const SgfError&)>& skip,
                         const SgfReadOptions& options = {});

// The bytes of a file. Throws SgfError if it cannot be read or has more than kMaxSgfMib.
std::string read_sgf_file(const std::filesystem::path& file);

// A new record, in FF[4]. `move_comments` follow `game.moves()`, and may be fewer.
SgfTree record_game(const Game& game, const GameInfo& info = {},
                    const std::vector<std::string>& move_comments = {});

// The tree of `source` in FF[4], with the terms of `game`, and its moves as the main line. Where they leave
// the old main line, that becomes a variation; what follows the last of them is left out. The nodes keep
// their numbers. A game with another starting position keeps only the GameInfo.
SgfTree record_game(const Game& game, const SgfGame& source);

// For a tree from `record_game`, edited or not.
std::string write_sgf(const SgfTree& tree);

}  // namespace hayago
