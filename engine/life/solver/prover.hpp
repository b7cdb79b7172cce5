// Depth-first proof-number search, with relevance zones: a proof comes with the points that it needs, so one
// refuted move outside them refutes all the others there.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/life/solver/fight.hpp"
#include "engine/life/solver/precedents.hpp"
#include "engine/life/solver/table.hpp"

namespace hayago::solve {

class Ordering {
 public:
  using ByMove = std::array<float, kMaxCells + 1>;

  explicit Ordering(const Frame& frame);

  // The odds of each legal move and of a pass, against the best of them.
  ByMove odds(const Fight& fight, const Verdict& verdict, Cell last) const;
  void learn(const Fight& fight, const Verdict& verdict, Cell last, Cell winner);

 private:
  ByMove first_impressions(const Fight& fight, const Verdict& verdict, Cell last) const;
  std::size_t shape(const State& state, Cell move) const;
  static std::size_t reply(const State& state, Cell last, Cell move);

  std::array<Bits, kMaxCells + 1> blocks_{};  // The 3x3 around each cell.
  std::vector<float> shapes_;                 // For a move with those stones around it, hashed.
  std::vector<float> replies_;                // For a move after another.
};

class Prover {
 public:
  // The table is sized for so many nodes.
  Prover(const Frame& frame, std::uint64_t nodes);

  // Goes on from what earlier calls found, for at most about `nodes` more.
  Finding prove(const State& state, std::uint64_t nodes);
  std::uint64_t nodes() const { return nodes_; }

 private:
  struct Option {
    Finding reply;  // For the opponent, after the move.
    std::uint64_t hash = 0;
    float odds = 1;
    float share = 1;  // Of the reply's proof number in this node's disproof number.
    Cell move = kPass;
    Terms terms;
  };
  struct Survey;

  Finding search(const State& state, Cell last, float win_limit, float lose_limit);
  std::span<Option> list_options(const Fight& fight, const Verdict& verdict, Cell last);
  static Survey survey(const Fight& fight, std::span<Option> options);
  Finding win(const Fight& fight, const Option& option) const;
  static Finding loss(const Fight& fight, std::span<const Option> options);

  const Frame& frame_;
  Table table_;
  Precedents precedents_;
  Ordering ordering_;
  std::vector<std::uint64_t> path_;
  std::vector<std::vector<Option>> options_;  // For each depth.
  std::uint64_t nodes_ = 0;
  std::uint64_t node_limit_ = 0;
};

}  // namespace hayago::solve
