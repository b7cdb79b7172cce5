// What a search knows of a model: it encodes, runs and decodes positions, in batches of a size that it
// states.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <vector>

#include "kernels/batch.hpp"
#include "kernels/network/network.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago {

class Past;

// What a player may expect.
struct Estimate {
  double win_rate = 0.5;
  double area_lead = 0;  // Without komi.

  // Of a game's result: 1 in an even game. A decided one keeps a little, so that it is still explored.
  double spread() const {
    constexpr double kLeastVariance = 0.01;
    return 2 * std::sqrt(std::max(win_rate * (1 - win_rate), 0.0) + kLeastVariance);
  }
};

// A Leaf's moves, without its alignment.
struct Line {
  std::uint8_t length = 0;
  std::array<Move, kMaxPathLength> path;

  std::span<const Move> moves() const { return std::span(path).first(length); }
};

struct Question {
  Start start;
  RecentMoves recent_moves;
  GameTerms terms;
  float extra_komi = 0;  // Shifts the win rate, but is no part of the game.
  Symmetry symmetry;     // Under which the model looks at the position. Its answer is turned back.
  // The game up to the search's root, and the moves from there.
  const Past* past = nullptr;
  Line path;
};

// For the player to move. Arrays follow Point::index.
struct Evaluation {
  PointSet moves;  // The legal points that are worth searching.
  // With the pass last. A move's probability is in proportion to the exponential of its logit.
  std::vector<float> logits;
  // These need a model that has a value.
  Estimate value;
  float area_stdev = 0;
  std::vector<float> ownership;  // At the end of the game, from -1 to 1.
  // Of an outside network, to be shown and not searched by.
  float no_result = 0;     // The win rate includes half of it.
  float gain_by_play = 0;  // What it would add to the lead in a game against itself.
};

// Any call may throw BackendError. Threads may encode and decode different places at once.
class ModelBatch {
 public:
  virtual ~ModelBatch() = default;

  virtual void encode(int place, const Question& question) = 0;
  virtual void submit(BoardSize size, int count) = 0;
  // Whether `wait` would return at once.
  virtual bool is_done() = 0;
  virtual void wait() = 0;
  virtual void decode(int place, const Question& question, Evaluation& evaluation) const = 0;
};

// How a search does best with a model. docs/strength.md says how the numbers were chosen.
struct ModelTraits {
  bool has_value = false;   // Without one it gives priors alone, and all values come from playouts.
  bool is_outside = false;  // Whether it is in KataGo's format.
  double exploration = 0;
  double prior_temperature = 1;
  double first_play = 0.1;
  double bias_share = 0;       // With a value: see BiasTable.
  double most_lead_shift = 0;  // With a value: how far playouts may move a node's lead, in board widths.
  double expand_visits = 0;    // Without a value: what a leaf must be worth before the model is asked.
  double playout_scale = 1;    // With a value: times the usual playouts for a visit.
  double cost = 1;             // Of an evaluation, in those of 8 blocks of 96 channels. At least 1.
  int least_side = 0;          // On smaller boards the patterns do better.
};

// How a model is best fed on one device, in positions.
struct Batching {
  int size = 0;            // Of a full batch. 0 if the model needs no device.
  int pending = 0;         // In all. A third are running, and the rest are queued or back with their threads.
  int enough_running = 0;  // With less on the device, a batch leaves before it is full.
  int pending_alone = 0;   // If more: for a search that is in many flights at once.
};

// Thread-safe.
class Model {
 public:
  virtual ~Model() = default;

  virtual ModelTraits traits(const BackendLimits& limits = {}) const = 0;
  virtual Batching batching(const BackendLimits& limits, BoardSize size) const = 0;
  // The backend must outlive the batch.
  virtual std::unique_ptr<ModelBatch> make_batch(Backend& backend, int max_positions) const = 0;

  // What the answer depends on in the question's past and path, for the cache.
  virtual std::uint64_t key_of_past(const Question& /*question*/) const { return 0; }

  // Calibration: a user is shown the log-odds of a search's win rate times this.
  virtual double sharpness(double /*visits*/) const { return 1; }
  // How far many playouts move the value from the model's towards their own: from 0 to 1. `filled` is the
  // share of the points that hold stones, and `disagreement` the distance between the two leads, in board
  // widths.
  virtual double playout_share(double /*filled*/, double /*disagreement*/) const { return 1; }
};

inline std::uint64_t mix_into_key(std::uint64_t key, std::uint64_t part) {
  key = (key ^ part) * 0x9e3779b97f4a7c15;
  return key ^ key >> 32;
}

// For a model that has learnt nothing of passing: gives the pass a small part of the average move's
// probability.
void make_pass_rare(Evaluation& evaluation, BoardSize size);

// The learned patterns of the playouts, as a prior.
std::unique_ptr<Model> make_pattern_model(std::shared_ptr<const Weights> weights);
// A network of Hayago's own kind, which the backends were opened with.
std::unique_ptr<Model> make_network_model(const Network& network);
// Likewise, one in KataGo's format.
std::unique_ptr<Model> make_outside_model(const outside::Program& program);

// More than any file of weights or network that can be loaded.
inline constexpr std::size_t kMaxNetworkFileMib = 4096;

// Reads weights and networks from the disk. Both throw std::runtime_error with one line that names the file
// and the fault.
std::shared_ptr<const Weights> load_weights(const std::filesystem::path& file);
// Takes Hayago's own kind or KataGo's, by the file's content, in place of any network that the weights had.
void load_network(const std::filesystem::path& file, Weights& weights);

}  // namespace hayago
