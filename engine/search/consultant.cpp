#include "engine/search/consultant.hpp"

#include <algorithm>
#include <mutex>

namespace hayago {

Consultant::Consultant(NetworkBatch& batch, Tree& tree, const SearchRoot& root, const Weights& weights,
                       const SearchSettings& settings)
    : batch_(batch), tree_(tree), root_(root), settings_(settings), expander_(weights, settings.tuning) {}

void Consultant::ask(Node& node, std::span<const Move> path, int wanted) {
  if (node.awaits_network || queued_.size() == batch_.inputs().size()) return;
  node.awaits_network = true;
  // The hash's high half is its well-mixed one. A node that returns is seen from another side.
  const std::uint64_t draw = (node.hash >> 32) + settings_.seed + node.evaluations;
  queued_.push_back({{static_cast<std::uint32_t>(path.size())},
                     &node,
                     wanted,
                     {static_cast<int>(draw % Symmetry::kCount)}});
  std::ranges::copy(path, queued_.back().position.path.begin());
}

void Consultant::exchange() {
  // A lone thread waits here, a playout batch after it asked, so that its search repeats exactly.
  if (settings_.threads > 1 && batch_.is_running()) return;
  receive();
  send();
}

void Consultant::finish() {
  receive();
  for (const Question& question : queued_) {
    const std::scoped_lock guard(question.node->lock);
    question.node->awaits_network = false;
  }
  queued_.clear();
}

void Consultant::send() {
  if (queued_.empty()) return;
  std::swap(queued_, sent_);
  for (std::size_t i = 0; i < sent_.size(); ++i)
    encode_input(root_.start, root_.request.recent_moves, sent_[i].position.moves(), sent_[i].symmetry,
                 batch_.inputs()[i]);
  batch_.submit(root_.request.position.size, static_cast<int>(sent_.size()));
}

void Consultant::receive() {
  batch_.wait();
  for (int i = 0; i < std::ssize(sent_); ++i) {
    const Question& question = sent_[i];
    expander_.weigh_with_network(root_, question.position.moves(), batch_.logits(i), question.symmetry);
    const std::scoped_lock guard(question.node->lock);
    expander_.revise(*question.node, question.wanted, tree_);
    question.node->awaits_network = false;
  }
  evaluations_ += sent_.size();
  sent_.clear();
}

}  // namespace hayago
