// All that a record holds: its nodes, with their variations and every property, known or not.
#pragma once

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

}  // namespace hayago
