// One trip to a device: questions for a model and leaves to play out, from any number of searches. The two
// travel in queues of their own, so that neither waits for the other.
#pragma once

#include <map>
#include <span>
#include <tuple>

#include "engine/model/model.hpp"
#include "engine/search/batch_queue.hpp"

namespace hayago {

// What a flight has room for, or a search wants of it.
struct Load {
  int visits = 0;
  int questions = 0;

  Load operator+(Load other) const { return {visits + other.visits, questions + other.questions}; }
  Load operator-(Load other) const { return {visits - other.visits, questions - other.questions}; }
  bool fits_in(Load room) const { return visits <= room.visits && questions <= room.questions; }
};

// What leaves must agree on to share a batch.
struct PlayoutShape {
  BoardSize board_size;
  PlayoutKind kind = PlayoutKind::kHeavy;
  bool collect_amaf = false;
  bool collect_ownership = false;
  int batch_size = 1;
  bool is_merged = false;  // If not, the leaves of each flight are launched at once.
  std::uint64_t seed = 0;

  friend auto operator<=>(const PlayoutShape&, const PlayoutShape&) = default;
};

// What searches must agree on to share a flight.
struct FlightShape {
  const Model* model = nullptr;
  PlayoutShape playouts;

  friend bool operator==(const FlightShape&, const FlightShape&) = default;
};

// A batch of playouts, with the roots of those who have put leaves into it.
class MergedPlayouts {
 public:
  MergedPlayouts(std::unique_ptr<Batch> batch, const PlayoutShape& shape);

  void put(int first, const PlayoutRoot& root, std::span<const Leaf> leaves);
  void submit(int count);
  bool is_done() { return batch_->is_done(); }
  void wait() { batch_->wait(); }
  LeafResult result(int place) const { return batch_->result(place); }

 private:
  std::unique_ptr<Batch> batch_;
  std::mutex mutex_;
  PlayoutJob job_;
};

// One search's part of a flight.
struct Cargo {
  std::vector<Question> questions;
  const PlayoutRoot* root = nullptr;
  std::vector<Leaf> leaves;
  BatchQueue<ModelBatch>::Ticket answers;
  BatchQueue<MergedPlayouts>::Ticket playouts;

  // These need their ticket to be done.
  void decode(int question, Evaluation& evaluation) const {
    answers.work().decode(answers.first + question, questions[question], evaluation);
  }
  LeafResult result(int leaf) const { return playouts.work().result(playouts.first + leaf); }
};

// Thread-safe. A queue for each backend and shape, which must outlive it. Both calls give the cargoes their
// tickets, and may throw BackendError.
class DeviceQueues {
 public:
  void send_questions(Backend& backend, const Model& model, BoardSize size, std::span<Cargo* const> cargoes);
  void send_leaves(Backend& backend, const PlayoutShape& shape, std::span<Cargo* const> cargoes);

 private:
  std::mutex mutex_;
  std::map<std::tuple<Backend*, const Model*, BoardSize>, BatchQueue<ModelBatch>> models_;
  std::map<std::pair<Backend*, PlayoutShape>, BatchQueue<MergedPlayouts>> playouts_;
};

}  // namespace hayago
