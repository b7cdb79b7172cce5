// Plays many self-play games at once, and hands over each as it ends.
#pragma once

#include <deque>
#include <functional>

#include "engine/search/scheduler.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/train/selfplay/game.hpp"
#include "tools/train/selfplay/scout.hpp"

namespace hayago::selfplay {

// Many threads call its functions at once.
struct RunPlan {
  int concurrency = 1;
  SearchSettings settings;  // Its memory is that of all trees together.
  // The game with this number, or nothing once there are enough.
  std::function<std::optional<Opening>(std::uint64_t, Random&)> opening;
  std::function<Effort()> effort;  // For a game that starts now.
  double restart_share = 0;        // Such a game takes the place of a numbered one.
  double scouted_share = 0;        // Of the others, on large boards.
  int trips = 1;                   // Of a scout.
  Shard shard;                     // The games' numbers are dealt out in turn.
};

struct Totals {
  std::uint64_t games = 0;
  std::uint64_t moves = 0;
  std::uint64_t visits = 0;
  std::uint64_t trips = 0;  // They are not among the games.
};

struct Finished {
  std::vector<Record> records;
  std::string lines;  // The same, to be stored.
};

// Each table plays one game after another. Its work is done by whichever thread finished its last search.
class Hall {
 public:
  explicit Hall(const RunPlan& plan);

  // True once all games are over. It calls `take` on this thread a few times a second. If that returns false,
  // the games pause after their searches, and go on at the next call, which may bring another network. If it
  // throws, or a search fails, they are given up. They wait for it once there is a backlog.
  bool play(Scheduler& scheduler, const std::function<bool(Finished)>& take);
  Totals totals();  // Of the finished games.

 private:
  struct Table {
    Table(const SearchSettings& settings, const std::shared_ptr<NodePool>& pool);

    bool asks_playouts() const { return scout ? scout->asks_playouts() : game->asks_playouts(); }
    Search& search() { return asks_playouts() ? counting : playing; }
    SearchRequest next_request() const { return scout ? scout->next_request() : game->next_request(); }

    Search playing;
    Search counting;
    std::uint64_t seed = 0;
    std::optional<Scout> scout;  // It gives way to the game.
    std::optional<SelfPlayGame> game;
    std::optional<Opening> restart;  // Of the last game.
    std::uint64_t visits = 0;        // Of this one.
  };

  void advance(Table& table, Scheduler& scheduler);
  void take_answer(Table& table, const std::exception_ptr& failure);
  void hand_in(Record record, std::uint64_t visits);
  bool has_backlog() const;  // As many finished games as tables.
  bool start_game(Table& table);
  void give_up();

  const RunPlan& plan_;
  std::deque<Table> tables_;
  std::atomic<std::uint64_t> next_game_ = 0;
  std::atomic<bool> is_pausing_ = false;

  std::mutex mutex_;
  std::condition_variable has_news_;  // All tables are idle, or there is a backlog.
  std::condition_variable handed_over_;
  int busy_tables_ = 0;
  Finished finished_;
  Totals totals_;
  std::exception_ptr failure_;
};

}  // namespace hayago::selfplay
