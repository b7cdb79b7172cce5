// Self-play games, each as a series of requests to a search, and what plays many of them at once.
#pragma once

#include <functional>

#include "engine/search/scheduler.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/train/selfplay/examples.hpp"
#include "tools/train/selfplay/openings.hpp"

namespace hayago::selfplay {

// Most moves get a quick search, and teach only values. With no visits, moves are drawn from the policy.
struct Effort {
  int visits = 32;
  int quick_visits = 8;
  double full_share = 0.25;
};

// The prior, moved towards what the search found: Grill and others' regularised policy. A move that was not
// visited is taken to be as good as the position. Best first.
std::vector<MovePrior> improve_policy(std::vector<MovePrior> priors, const SearchReport& report,
                                      BoardSize size, const GameTerms& terms);

class SelfPlayGame {
 public:
  SelfPlayGame(Opening opening, const Effort& effort, std::uint64_t seed);

  // If so, the next request is for a search by playouts alone.
  bool is_over() const;
  SearchRequest next_request();
  // Takes the answer to the last request. True once the record is complete.
  bool take_answer(const Search& search);
  const Record& record() const { return record_; }

 private:
  void play_searched_move(const Search& search);
  Move draw_move(const std::vector<MovePrior>& policy, double temperature);
  void label(std::vector<float> ownership);
  void trust_teacher();

  Game game_;
  const SourceGame* teacher_;
  Effort effort_;
  Random random_;
  Record record_;
  bool plays_to_the_end_;
  bool is_full_search_ = false;
  int settled_moves_ = 0;
};

// Plays many games at once on one scheduler, and hands over each as it ends.
struct RunPlan {
  int concurrency = 1;
  Effort effort;
  SearchSettings settings;  // Its memory is that of all trees together.
  // The game with this number, or nothing once there are enough. Many threads call it at once.
  std::function<std::optional<Opening>(std::uint64_t, Random&)> opening;
  Shard shard;  // The games' numbers are dealt out in turn.
};

struct Totals {
  std::uint64_t games = 0;
  std::uint64_t moves = 0;
  std::uint64_t visits = 0;
};

// Calls `write` on this thread with whole lines. If it throws, or a search fails, the games in progress are
// given up.
Totals play_games(Scheduler& scheduler, const RunPlan& plan,
                  const std::function<void(std::string_view, const Totals&)>& write);

}  // namespace hayago::selfplay
