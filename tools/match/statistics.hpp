// What games say about strength: a pairing's intervals, a sequential test, and the ratings of many players.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/words.hpp"

namespace hayago::match {

inline constexpr double kNormalQuantile95 = 1.959964;

// Games from one player's side.
struct Tally {
  int wins = 0;
  int draws = 0;
  int losses = 0;

  int games() const { return wins + draws + losses; }
  double points() const { return wins + draws / 2.0; }
  Tally reversed() const { return {losses, draws, wins}; }
  void add(double points) { ++(points == 1 ? wins : points == 0 ? losses : draws); }
};

// A value with its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

double elo_from_win_rate(double win_rate);  // Infinite at 0 and 1.
double win_rate_from_elo(double elo);

// Wilson's interval, which holds for few games and for one-sided results. A draw is half a win.
Estimate estimate_win_rate(const Tally& tally);
Estimate estimate_elo(const Tally& tally);

// Wald's sequential probability ratio test of "elo1 stronger" against "elo0 stronger".
struct Sprt {
  enum class Verdict : std::uint8_t { kOpen, kAcceptElo0, kAcceptElo1 };

  double elo0 = 0;
  double elo1 = 0;
  double alpha = 0.05;  // The chance of accepting elo1 when elo0 is true.
  double beta = 0.05;   // And the reverse.

  double log_likelihood_ratio(const Tally& tally) const;
  double lower_bound() const;
  double upper_bound() const;
  Verdict verdict(const Tally& tally) const;
};

// crosstable[a][b] holds a's games against b.
using Crosstable = std::vector<std::vector<Tally>>;

// The Bradley-Terry maximum-likelihood ratings, with `anchor` at 0. A player whom no chain of games links to
// the anchor has none. A pairing that one side swept counts one more game, a draw, to keep ratings finite.
std::vector<std::optional<Estimate>> fit_ratings(const Crosstable& crosstable, int anchor);

std::string format_tally(const Tally& tally);       // Wins-losses, and draws if any: "12-7-1".
std::string format_elo(double elo);                 // "+35", "-inf".
std::string format_elo(const Estimate& elo);        // "+35 (-12 to +82)".
std::string format_win_rate(const Estimate& rate);  // "55.0% (48.1 to 61.7)".

}  // namespace hayago::match
