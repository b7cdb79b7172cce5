// One trip to a device: playouts and positions for the network, from any number of searches.
#pragma once

#include <memory>
#include <span>

#include "kernels/batch.hpp"

namespace hayago {

// What searches must agree on to share a flight.
struct FlightShape {
  int board_size = 0;
  PlayoutKind kind = PlayoutKind::kHeavy;
  int leaf_playouts = 1;
  bool collect_amaf = false;
  bool collect_ownership = false;

  friend bool operator==(const FlightShape&, const FlightShape&) = default;
};

// What a flight has room for, or a search wants of it.
struct Load {
  int leaves = 0;
  int positions = 0;

  Load operator+(Load other) const { return {leaves + other.leaves, positions + other.positions}; }
  bool fits_in(Load room) const { return leaves <= room.leaves && positions <= room.positions; }
};

// One thread uses a flight at a time. Any call may throw BackendError, after which the flight is of no use.
class Flight {
 public:
  // Starts empty. The batches of the last trip serve again if they suit. The backend must outlive them.
  void open(Backend& backend, const FlightShape& shape, Load room);
  Load room_left() const { return {room_.leaves - used_.leaves, room_.positions - used_.positions}; }

  // Returns the place of the first. Their playouts are numbered on from `first_playout`, whatever else the
  // flight carries.
  int add_leaves(const PlayoutRoot& root, std::span<const Leaf> leaves, std::uint64_t first_playout);
  // Returns the place of an input for the caller to fill.
  int add_position() { return used_.positions++; }
  void drop_last_position() { --used_.positions; }
  NetworkInput& input(int position) { return network_->inputs()[position]; }

  void submit();
  // Returns the seconds that it waited for each position, or 0 if there was none.
  double wait();

  LeafResult result(int leaf) const { return playouts_->result(leaf); }
  const NetworkOutput& output(int position) const { return network_->output(position); }

 private:
  Backend* backend_ = nullptr;
  std::unique_ptr<Batch> playouts_;
  std::unique_ptr<NetworkBatch> network_;
  int board_size_ = 0;
  PlayoutJob job_;
  Load room_;
  Load used_;
};

}  // namespace hayago
