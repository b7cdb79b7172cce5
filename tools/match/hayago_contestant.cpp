// Hayago as a contestant, in this process.
#include <fmt/format.h>

#include <future>

#include "engine/base/hashing.hpp"
#include "engine/play/player.hpp"
#include "kernels/network/network.hpp"
#include "tools/match/contestant.hpp"

namespace hayago::match {
namespace {

class HayagoContestant final : public Contestant {
 public:
  HayagoContestant(const EngineOptions& options, const SharedEngine& shared, const StopFlag& stop)
      : player_(options, std::make_shared<SteadyClock>(), shared),
        own_seed_(options.seed.value_or(0)),
        stop_(stop) {}
  ~HayagoContestant() override { turn_has_come_ = true; }

  void start_game(const Game& /*game*/, const TimeControl& time, std::uint64_t seed) override {
    player_.set_time_control(time);
    player_.new_game(mix(seed, own_seed_));
  }

  std::string version() override {
    return fmt::format("{}; weights: {}; network: {}", HAYAGO_VERSION, describe_embedded_weights(),
                       describe_embedded_network());
  }

  void catch_up(const Game& game, const GameClock& clock) override {
    stop_pondering();
    if (clock.control().system == TimeSystem::kNone) return;
    player_.set_time_left(game.to_move(), clock.reading().seconds, clock.reading().count);
  }

  Turn choose(const Game& game, const GameClock& /*clock*/) override {
    const Decision decision =
        player_.genmove(game, game.to_move(), {.should_stop = [&] { return stop_.load(); }});
    if (player_.options().move.ponder && !decision.resigns) start_pondering(game, decision.move);
    return {decision.move, decision.resigns,
            decision.report.calibrated(decision.report.candidates.front().win_rate), decision.visits,
            decision.playouts};
  }

  void end_game(bool /*forfeited*/) override { stop_pondering(); }

 private:
  void start_pondering(Game game, Move move) {
    game.play(game.to_move(), move);
    turn_has_come_ = false;
    pondering_ = std::async(std::launch::async, [this, position = std::move(game)] {
      player_.ponder(position, [this] { return turn_has_come_.load(); });
    });
  }

  void stop_pondering() {
    turn_has_come_ = true;
    if (pondering_.valid()) pondering_.get();
  }

  Player player_;
  std::uint64_t own_seed_;
  const StopFlag& stop_;
  std::atomic<bool> turn_has_come_ = false;
  std::future<void> pondering_;  // Last, since its destructor waits for the thread.
};

}  // namespace

std::unique_ptr<Contestant> make_hayago_contestant(const EngineOptions& options, const SharedEngine& shared,
                                                   const StopFlag& stop) {
  return std::make_unique<HayagoContestant>(options, shared, stop);
}

}  // namespace hayago::match
