#include "engine/search/flight.hpp"

#include "engine/base/clock.hpp"

namespace hayago {

void Flight::open(Backend& backend, const FlightShape& shape, Load room) {
  if (backend_ != &backend) *this = {};
  backend_ = &backend;
  if (room.positions > 0 && (!network_ || std::ssize(network_->inputs()) < room.positions))
    network_ = backend.make_network_batch(room.positions);
  board_size_ = shape.board_size;
  job_.roots.clear();
  job_.kind = shape.kind;
  job_.leaf_playouts = shape.leaf_playouts;
  job_.collect_amaf = shape.collect_amaf;
  job_.collect_ownership = shape.collect_ownership;
  room_ = room;
  used_ = {};
}

int Flight::add_leaves(const PlayoutRoot& root, std::span<const Leaf> leaves, std::uint64_t first_playout) {
  if (!playouts_ || std::ssize(playouts_->leaves()) < room_.leaves)
    playouts_ = backend_->make_batch(room_.leaves);
  const int first = used_.leaves;
  if (first == 0) job_.first_playout = first_playout;
  job_.roots.push_back(root);
  job_.roots.back().playout_offset =
      first_playout - job_.first_playout - static_cast<std::uint64_t>(first) * job_.leaf_playouts;
  for (const Leaf& leaf : leaves) {
    Leaf& copy = playouts_->leaves()[used_.leaves++] = leaf;
    copy.root = static_cast<std::uint16_t>(job_.roots.size() - 1);
  }
  return first;
}

// The network goes first: its blocks are large, and would wait long for room among playouts.
void Flight::submit() {
  if (used_.positions > 0) network_->submit(board_size_, used_.positions);
  if (used_.leaves > 0) playouts_->submit(job_, used_.leaves);
}

double Flight::wait() {
  if (used_.leaves > 0) playouts_->wait();
  if (used_.positions == 0) return 0;
  const SteadyClock clock;
  const double start = clock.now();
  network_->wait();
  return (clock.now() - start) / used_.positions;
}

}  // namespace hayago
