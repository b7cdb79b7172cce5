// A self-play game, as a series of requests to a search.
#pragma once

#include "tools/train/selfplay/answer.hpp"

namespace hayago::selfplay {

// Every move gets a quick search. Some then get a full one: by lot, or because the quick one was a surprise.
// With no visits, moves are drawn from the policy.
struct Effort {
  int visits = 96;
  int quick_visits = 16;
  double full_share = 0.1;
};

// The prior, moved towards what the search found: Grill and others' regularised policy. A move that was not
// visited keeps its share, or it would drift from one generation to the next with no evidence. Best first.
std::vector<MovePrior> improve_policy(std::vector<MovePrior> priors, const SearchReport& report,
                                      BoardSize size, const GameTerms& terms);

class SelfPlayGame {
 public:
  SelfPlayGame(Opening opening, const Effort& effort, std::uint64_t seed);

  // If so, the next request is for a search by playouts alone.
  bool asks_playouts() const { return step_ == Step::kPlayouts; }
  SearchRequest next_request() const;
  // Takes the answer to the last request. True once the record is complete.
  bool take_answer(const Answer& answer);
  const Record& record() const { return record_; }
  // Shortly before a place where the network was surprised, or where the playouts disagreed with it.
  std::optional<Opening> restart();

 private:
  enum class Step : std::uint8_t { kPolicy, kQuickSearch, kFullSearch, kPlayouts };

  bool is_over() const;
  bool is_settled() const;
  bool is_calm() const;
  Step next_move_step() const;
  void play(Ply ply);
  void take_policy(const Answer& answer);
  void take_search(const Answer& answer);
  bool take_playouts(const OwnershipMap& by_playouts);
  void note_doubt(double points);
  bool wants_full_search(double surprise, double score_stdev);
  void start_trial(const OwnershipMap& by_playouts);
  std::vector<MoveBan> trial_bans() const;
  void label(const OwnershipMap& by_playouts);
  void trust_teacher();

  Record record_;
  Game game_;
  const SourceGame* teacher_;
  int rough_moves_;
  bool evens_komi_;
  int full_searches_;
  double first_temperature_;
  Effort effort_;
  Random random_;
  bool plays_to_the_end_;
  std::size_t audited_move_;  // There the playouts give a second opinion.

  Step step_;
  OwnershipMap ownership_;  // By the last search.
  int searched_moves_ = 0;
  int settled_moves_ = 0;
  std::vector<double> restart_odds_;  // By move.

  // A game that would end with stones in dispute goes on until dead ones are taken.
  struct Trial {
    OwnershipMap claims;  // Of the playouts, where the network gives a point to the other player.
    std::size_t last_forced_move = 0;
  };
  std::optional<Trial> trial_;
};

}  // namespace hayago::selfplay
