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

// The next position's search sees further, but the move's own branch shares the errors of the lead that it is
// compared with. Their mean is nearer the truth than either.
double points_lost(const PlayedMove& played, const Assessment& before, const Assessment& after,
                   bool ends_game) {
  if (played.move == before.best().line.front() || (ends_game && sign_of(played.color) * after.lead > 0))
    return 0;
  const double lead = ends_game ? after.lead : (after.lead + before.played_lead.value_or(after.lead)) / 2;
  return std::max(0.0, rounded(sign_of(played.color) * (before.lead - lead), 10));
}

Grade grade_of(double loss) {
  const auto reached = std::ranges::upper_bound(kGradeLosses, loss) - kGradeLosses.begin();
  return static_cast<Grade>(static_cast<int>(Grade::kGood) + reached);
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
  Assessment assessment{.win_rate = black_rate(mean_of(report, &Candidate::win_rate)),
                        .lead = black_lead(mean_of(report, &Candidate::score_lead))};
  for (const Candidate& candidate : report.candidates) {
    if (candidate.move == played) assessment.played_lead = black_lead(candidate.score_lead);
  }
  for (const Candidate& candidate : reliable_candidates(report, {.max = kMostChoices})) {
    const auto line = candidate.variation.begin();
    assessment.choices.push_back(
        {.line = {line, line + std::min(std::ssize(candidate.variation), kLongestLine)},
         .visits = candidate.visits,
         .win_rate = black_rate(candidate.win_rate),
         .lead = black_lead(tempered_lead(candidate, report))});
  }
  for (const float owner : from_top_left(report.ownership, size))
    assessment.ownership.push_back(rounded(sign_of(to_move) * owner, 100));
  return assessment;
}

Review::Review(const SgfGame& source, std::vector<Assessment> assessments)
    : record(source), positions(std::move(assessments)) {
  std::size_t position = 0;
  for (const Game* run : runs_of(record)) {
    Game game = *run;
    while (game.undo()) continue;
    for (const PlayedMove& played : run->moves()) {
      const bool ends_game = &played == &run->moves().back() && run->consecutive_passes() >= 2;
      const double loss = points_lost(played, positions[position], positions[position + 1], ends_game);
      const Move best = positions[position].best().line.front();
      const int number = static_cast<int>(moves.size()) + 1;
      moves.push_back({number, played, best, phase_of(number, game.size()), loss,
                       played.move == best ? Grade::kBest : grade_of(loss), position++,
                       game.check(played.color, played.move),
                       game.moves().empty() && number > 1 ? &run->start_board() : nullptr});
      game.execute(played.color, played.move);
    }
    ++position;
  }
}

Totals Review::totals(Color color, std::optional<Phase> phase) const {
  Totals totals;
  for (const Verdict& move : moves) {
    if (move.played.color != color || (phase && move.phase != *phase)) continue;
    ++totals.moves;
    totals.points_lost = rounded(totals.points_lost + move.points_lost, 10);
    ++totals.grades[static_cast<int>(move.grade)];
  }
  return totals;
}

std::vector<Verdict> Review::worst_moves(Color color) const {
  std::vector<Verdict> by_loss = moves;
  std::ranges::stable_sort(by_loss, std::greater(), &Verdict::points_lost);
  std::vector<Verdict> worst;
  for (const Verdict& move : by_loss) {
    if (move.grade <= Grade::kGood || worst.size() == kWorstMoves) break;
    if (move.played.color == color && std::ranges::count(worst, move.best, &Verdict::best) == 0)
      worst.push_back(move);
  }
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
  std::string note = move.setup != nullptr ? "The record sets up stones before this move. " : "";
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
