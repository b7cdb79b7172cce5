// Writes a tree as SGF.
#include <algorithm>

#include "engine/go/sgf/sgf.hpp"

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
