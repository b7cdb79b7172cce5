// Fits a model to the moves of game records by maximum likelihood, tests it on others, and balances playouts.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/go/game.hpp"
#include "kernels/batch.hpp"
#include "kernels/playout/balance/balancer.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::train {

// Moves of alternating colours.
struct Record {
  Position start;
  std::vector<Move> moves;
};

// A second move in a row by one colour becomes a pass and a move. Throws SgfError for a move that playouts
// cannot follow.
Record to_record(const Game& game);

struct Corpus {
  std::vector<Record> training;
  std::vector<Record> held_out;
  int skipped = 0;  // Games that are broken, or have an illegal move.
};

// `warn` gets a line for each of the first games that are skipped. Throws std::runtime_error, naming the
// file, if one cannot be read, and if no game is left.
Corpus read_corpus(const std::vector<std::string>& files, const std::function<void(std::string_view)>& warn);

// Writes the games as examples for the network, which hold the moves and no values. Returns their number.
std::uint64_t export_corpus(const Corpus& corpus, int threads,
                            const std::function<void(std::string_view)>& write);

// Calls `visit(move_list, chosen)` for every `stride`-th move from the `first` on, passes aside.
template <class Visit>
void for_each_example(const Record& record, std::size_t first, std::size_t stride, Visit&& visit) {
  MoveList move_list;
  move_list.position = record.start;
  std::size_t reached = 0;
  for (std::size_t next = first; next < record.moves.size(); next += stride) {
    list_moves(prepare_start(move_list.position), std::span(record.moves).subspan(reached, next - reached),
               move_list);
    reached = next;
    const auto chosen = std::ranges::find(move_list.moves(), record.moves[next], &MoveFeatures::move);
    if (chosen != move_list.moves().end())
      visit(move_list, static_cast<int>(chosen - move_list.moves().begin()));
  }
}

struct Model {
  int size;
  // Each move's weight, up to a common factor; 0 for one that is never played.
  void (*weigh)(std::span<const float> weights, const MoveList& move_list, std::span<float> move_weights);
  // Adds, for each move, its coefficient times the gradient of the logarithm of its weight.
  void (*add_gradient)(std::span<const float> weights, const MoveList& move_list,
                       std::span<const float> coefficients, std::span<float> gradient);
  // The nearest value that this weight can have in play.
  float (*limit)(int index, float weight);
};

// What heavy playouts draw from, in real numbers.
extern const Model kPlayoutModel;
extern const Model kPriorModel;

// A factor for the rate: 1 for the first half of a run, then falling to 0.
inline float fading(std::uint64_t done, std::uint64_t total) {
  return static_cast<float>(
      std::clamp(2 - 2 * static_cast<double>(done) / static_cast<double>(total), 0.0, 1.0));
}

// AdaGrad. Most patterns are rare, so a pattern's weight moves in three parts: one shared by all with its
// stones, one shared by all with its four adjacent points and their liberties, and a cautious one of its own.
class Optimizer {
 public:
  // `damping` is the squared gradient that a weight must gather before it moves at the full rate.
  Optimizer(const Model& model, std::vector<float> weights, float damping);

  const std::vector<float>& weights() const { return weights_; }

  // Moves the weights along the gradient, and zeroes it.
  void ascend(std::span<float> gradient, float rate);

 private:
  struct Group {
    float gradient = 0;
    float history = 0;
    float step = 0;
  };

  const Model& model_;
  float damping_;
  std::vector<float> weights_;
  std::vector<float> history_;
  std::vector<Group> groups_;
  std::vector<std::array<int, 2>> groups_of_pattern_;
};

// Repeats exactly. `progress` gets the number of positions used so far.
std::vector<float> fit(const Model& model, const std::vector<Record>& games, std::uint64_t positions,
                       const std::function<void(std::uint64_t)>& progress);

struct Accuracy {
  std::uint64_t positions = 0;
  double predicted = 0;  // The share of moves that had the highest weight; a tie is shared.
};

Accuracy measure_accuracy(const Model& model, std::span<const float> weights,
                          const std::vector<Record>& games, BoardSize size);

// Tunes the playout weights so that playouts judge positions as the searches of a self-play match did.
struct BalanceSet {
  std::vector<BalanceSample> training;
  std::vector<BalanceSample> held_out;
};

// Throws std::runtime_error if a folder is no match's, or there is nothing to learn from.
BalanceSet read_matches(const std::vector<std::string>& folders);

struct BalancePlan {
  std::uint64_t positions = 0;
  float rate = 0;
};

// Splits each sum into launches that are too short to trip a display's watchdog.
std::unique_ptr<Balancer> in_short_launches(std::unique_ptr<Balancer> balancer, const BackendLimits& limits);

// `progress` gets the number of positions used so far, and the weights.
Weights balance(Balancer& balancer, Weights weights, std::span<const BalanceSample> samples,
                const BalancePlan& plan, const std::function<void(std::uint64_t, const Weights&)>& progress);

// The root of the mean squared distance between the playouts' win rate and the target.
double balance_error(Balancer& balancer, const Weights& weights, std::span<const BalanceSample> samples);

}  // namespace hayago::train
