#include <fmt/format.h>

#include <algorithm>

#include "engine/base/encoding.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago {
namespace {

constexpr int kNodesPerLine = 12;
constexpr SgfTree::Node kCloseVariation = -1;

void append_node(std::string& text, const std::vector<SgfProperty>& properties) {
  text += ';';
  std::string_view last_name;
  for (const SgfProperty& property : properties) {
    if (property.name != last_name) text += property.name;
    text.append("[").append(property.value).append("]");
    last_name = property.name;
  }
}

// Up to the next fork or the end. Returns the last node.
SgfTree::Node append_sequence(std::string& text, const SgfTree& tree, SgfTree::Node node) {
  // The root has a line to itself.
  for (int column = node == SgfTree::kRoot ? kNodesPerLine : 1;; ++column) {
    append_node(text, tree.properties(node));
    if (tree.children(node).size() != 1) return node;
    if (column % kNodesPerLine == 0) text += '\n';
    node = tree.children(node).front();
  }
}

}  // namespace

std::string SgfProperty::describe(std::string_view cause) const {
  return fmt::format("line {}: {}[{}] {}", line, excerpt(name), excerpt(value), cause);
}

std::vector<SgfTree::Node> SgfTree::main_line() const {
  std::vector<Node> line = {kRoot};
  while (!children(line.back()).empty()) line.push_back(children(line.back()).front());
  return line;
}

std::string SgfTree::text(Node node, std::string_view name) const {
  const auto found = std::ranges::find(properties(node), name, &SgfProperty::name);
  return found == properties(node).end() ? "" : sgf::unescape(found->value);
}

void SgfTree::set_text(Node node, std::string_view name, std::string_view text) {
  std::erase_if(properties(node), [&](const SgfProperty& property) { return property.name == name; });
  if (!text.empty()) properties(node).push_back({std::string(name), sgf::escape(text)});
}

void SgfTree::add_comment(Node node, std::string_view text) {
  if (text.empty()) return;
  auto comment = std::ranges::find(properties(node), "C", &SgfProperty::name);
  if (comment == properties(node).end()) comment = properties(node).insert(comment, {"C"});
  comment->value.append(comment->value.empty() ? "" : "\n\n").append(sgf::escape(text));
}

SgfTree::Node SgfTree::add_child(Node parent) {
  const Node child = node_count();
  nodes_.emplace_back();
  nodes_[parent].children.push_back(child);
  return child;
}

SgfTree::Node SgfTree::add_move(Node parent, PlayedMove played, BoardSize board_size) {
  const Node child = add_child(parent);
  properties(child).push_back(
      {std::string(1, color_letter(played.color)), sgf::move_value(played.move, board_size)});
  return child;
}

void SgfTree::promote(Node parent, Node child) {
  std::vector<Node>& siblings = nodes_[parent].children;
  const auto place = std::ranges::find(siblings, child);
  if (place != siblings.end()) std::rotate(siblings.begin(), place, place + 1);
}

std::string write_sgf(const SgfTree& tree) {
  std::string text;
  std::vector<SgfTree::Node> pending = {SgfTree::kRoot};
  while (!pending.empty()) {
    const SgfTree::Node first = pending.back();
    if (first == kCloseVariation) {
      pending.pop_back();
      text += ')';
      continue;
    }
    pending.back() = kCloseVariation;
    text += text.empty() ? "(" : "\n(";
    const auto variations = tree.children(append_sequence(text, tree, first));
    pending.insert(pending.end(), variations.rbegin(), variations.rend());
  }
  return text + '\n';
}

}  // namespace hayago
