#include "tools/review/review.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/words.hpp"
#include "engine/play/candidates.hpp"

namespace hayago::review {
namespace {

constexpr std::size_t kMostChoices = 3;
constexpr std::ptrdiff_t kLongestLine = 10;
constexpr std::size_t kWorstMoves = 5;
// The least points lost by an inaccuracy, a mistake and a blunder.
constexpr std::array<double, 3> kGradeLosses = {2, 4, 8};
// The same in win rate, for a close game.
constexpr std::array<double, 3> kGradeRates = {0.15, 0.25, 0.5};
// The last moves of the opening and of the middle game on 19x19. Other boards go by their area.
constexpr std::array<int, 2> kPhaseEnds = {50, 150};
constexpr int kFullBoardPoints = 19 * 19;

// Figures are rounded once, so that every file and a resumed review have the same ones.
double rounded(double value, int steps_in_one) {
  return std::round(value * steps_in_one) / steps_in_one + 0.0;
}

double sign_of(Color color) { return color == Color::kBlack ? 1 : -1; }

double mean_of(const SearchReport& report, double Candidate::* figure) {
  // A pass that ends the game has the count, which the other moves would only blur.
  if (report.candidates.front().move.is_pass()) return report.candidates.front().*figure;
  double sum = 0;
  double visits = 0;
  for (const Candidate& candidate : report.candidates) {
    sum += static_cast<double>(candidate.visits) * candidate.*figure;
    visits += static_cast<double>(candidate.visits);
  }
  return visits > 0 ? sum / visits : report.candidates.front().*figure;
}

// Gives the move its loss and its grade.
void judge(Verdict& move, const Assessment& before, const Assessment& after, bool ends_game) {
  if (move.played.move == move.best) return;
  const double sign = sign_of(move.played.color);
  move.grade = Grade::kGood;
  if (ends_game && sign * after.lead > 0) return;
  move.points_lost = std::max(0.0, rounded(sign * (before.lead - after.lead), 10));
  const double rate_lost = rounded(sign * (before.win_rate - after.win_rate), 1000);
  const auto reached =
      std::max(std::ranges::upper_bound(kGradeLosses, move.points_lost) - kGradeLosses.begin(),
               std::ranges::upper_bound(kGradeRates, rate_lost) - kGradeRates.begin());
  move.grade = static_cast<Grade>(static_cast<int>(Grade::kGood) + reached);
}

bool is_answered(const Game& run, std::size_t turn) {
  return turn + 1 == run.moves().size() || run.moves()[turn + 1].color != run.moves()[turn].color;
}

Phase phase_of(int number, BoardSize size) {
  const auto is_over = [&](int end) { return number * kFullBoardPoints > end * size.points(); };
  return static_cast<Phase>(std::ranges::count_if(kPhaseEnds, is_over));
}

}  // namespace

Assessment assess(const SearchReport& report, Color to_move, std::optional<Move> played, BoardSize size) {
  const auto black_rate = [&](double rate) {
    return rounded(report.calibrated(to_move == Color::kBlack ? rate : 1 - rate), 1000);
  };
  const auto black_lead = [&](double lead) { return rounded(sign_of(to_move) * lead, 10); };
  const double rate = mean_of(report, &Candidate::win_rate);
  const double lead = mean_of(report, &Candidate::score_lead);
  Assessment assessment{.win_rate = black_rate(rate), .lead = black_lead(lead)};
  // A choice is as far behind the position's figures as it is behind the best move, so that all agree.
  const auto behind = [&](const Candidate& candidate, double Candidate::* figure) {
    return std::max(report.candidates.front().*figure - candidate.*figure, 0.0);
  };
  for (const Candidate& candidate : report.candidates) {
    const double loss = behind(candidate, &Candidate::score_lead);
    assessment.tried.emplace_back(candidate.move, rounded(loss, 10));
    if (candidate.move == played) assessment.played_lead = black_lead(candidate.score_lead);
  }
  for (const Candidate& candidate : reliable_candidates(report, {.max = kMostChoices})) {
    const auto line = candidate.variation.begin();
    assessment.choices.push_back(
        {.line = {line, line + std::min(std::ssize(candidate.variation), kLongestLine)},
         .visits = candidate.visits,
         .win_rate = black_rate(rate - behind(candidate, &Candidate::win_rate)),
         .lead = black_lead(lead - behind(candidate, &Candidate::score_lead))});
  }
  for (const float owner : from_top_left(report.ownership, size))
    assessment.ownership.push_back(rounded(sign_of(to_move) * owner, 100));
  return assessment;
}

Review::Review(const SgfGame& source, std::vector<Assessment> assessments, std::optional<Color> only)
    : record(source), side(only), positions(std::move(assessments)) {
  std::size_t position = 0;
  for (const Game* run : runs_of(record)) {
    Game game = *run;
    while (game.undo()) continue;
    for (const PlayedMove& played : run->moves()) {
      const bool ends_game = &played == &run->moves().back() && run->consecutive_passes() >= 2;
      const int number = static_cast<int>(moves.size()) + 1;
      const Assessment& before = positions[position];
      const Assessment& after = positions[position + 1];
      Verdict& move = moves.emplace_back(Verdict{.number = number,
                                                 .played = played,
                                                 .best = before.best().line.front(),
                                                 .phase = phase_of(number, game.size()),
                                                 .position = position++,
                                                 .legality = game.check(played.color, played.move),
                                                 .board = game.board(),
                                                 .follows_setup = game.moves().empty() && number > 1});
      judge(move, before, after, ends_game);
      if (move.grade > Grade::kGood && is_answered(*run, game.moves().size()))
        find_reason(move, before, after);
      game.execute(played.color, played.move);
    }
    ++position;
  }
  join_fights(moves);
}

std::vector<Color> Review::sides() const {
  return side ? std::vector{*side} : std::vector{Color::kBlack, Color::kWhite};
}

std::span<const Move> Review::punishment(const Verdict& move) const {
  const Verdict* next = std::cmp_less(move.number, moves.size()) ? &moves[move.number] : nullptr;
  if (next != nullptr && !next->follows_setup && next->played.color == move.played.color) return {};
  return positions[move.position + 1].best().line;
}

Totals Review::totals(Color color, std::optional<Phase> phase) const {
  Totals totals;
  for (const Verdict& move : moves) {
    if (move.played.color != color || (phase && move.phase != *phase)) continue;
    ++totals.moves;
    totals.points_lost = rounded(totals.points_lost + move.points_lost, 10);
    ++(move.is_repeat ? totals.repeats : totals.grades[static_cast<int>(move.grade)]);
  }
  return totals;
}

std::vector<Verdict> Review::worst_moves(Color color) const {
  std::vector<Verdict> worst;
  std::ranges::copy_if(moves, std::back_inserter(worst), [&](const Verdict& move) {
    return move.played.color == color && move.grade > Grade::kGood && !move.is_repeat;
  });
  std::ranges::sort(worst, &Verdict::is_worse_than);
  while (worst.size() > kWorstMoves) worst.pop_back();
  return worst;
}

std::vector<const Game*> runs_of(const SgfGame& record) {
  std::vector<const Game*> runs;
  runs.reserve(record.earlier.size() + 1);
  for (const Game& game : record.earlier) runs.push_back(&game);
  if (!record.game.moves().empty()) runs.push_back(&record.game);
  return runs;
}

std::string note_on(const Verdict& move) {
  std::string note = move.follows_setup ? "The record sets up stones before this move. " : "";
  if (move.legality != Legality::kLegal)
    note.append("This move is illegal: ").append(describe(move.legality)) += '.';
  return std::string(trim(note));
}

std::vector<std::string> comments_by_turn(const SgfGame& record) {
  std::vector<std::string> comments(1);
  const auto append = [](std::string& text, const std::string& more) {
    text += (text.empty() || more.empty() ? "" : "\n\n") + more;
  };
  std::optional<std::string> on_setup;
  for (const SgfTree::Node node : record.tree.main_line()) {
    const std::vector<SgfProperty>& properties = record.tree.properties(node);
    if (std::ranges::any_of(properties, &SgfProperty::is_move))
      comments.push_back(std::exchange(on_setup, {}).value_or(""));
    if (comments.size() > 1 && !on_setup && std::ranges::any_of(properties, &SgfProperty::is_setup))
      on_setup = "";
    append(on_setup ? *on_setup : comments.back(), record.tree.text(node, "C"));
  }
  append(comments.back(), on_setup.value_or(""));
  return comments;
}

}  // namespace hayago::review
