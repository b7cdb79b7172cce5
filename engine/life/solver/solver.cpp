#include "engine/life/solver/solver.hpp"

#include <optional>

#include "engine/life/solver/prover.hpp"

namespace hayago::solve {
namespace {

constexpr int kThreats = 2;             // Enough to win a two-stage ko, and too few to keep up a double ko.
constexpr double kOutrightShare = 0.7;  // Of the nodes, for a win without ko. The rest can still find a ko.
constexpr float kFirstMoveEdge = 10;    // An open search counts as a win up to this ratio of its numbers.
constexpr std::uint64_t kLineNodes = 2000;  // For each move of a main line that is not in the table.
constexpr std::uint32_t kObviousWork = 12;  // A line ends once the rest takes fewer nodes to prove.
constexpr std::size_t kLongestLine = 30;
constexpr std::size_t kLongestGuess = 3;  // Of a line's moves that are not read out.

Terms ko_won_by(Side side, bool needs_eyes = false) {
  return {static_cast<std::int8_t>(side == kDefender ? kThreats : -kThreats), needs_eyes};
}

bool seems_won(const Finding& finding) {
  return finding.is_won() || (!finding.is_lost() && finding.to_win <= kFirstMoveEdge * finding.to_lose);
}

// Puts up to three questions: can the first player win though it loses every ko, can it if it wins them, and
// is a life more than seki?
class Inquiry {
 public:
  Inquiry(const Board& board, const Frame& frame, Prover& prover, Color defender, Color first, Bits filling)
      : board_(board),
        frame_(frame),
        prover_(prover),
        first_(first),
        start_{.stones = {frame.attacker | filling, frame.defender},
               .group = frame.group,
               .mover = first == defender ? kDefender : kAttacker,
               .ko = frame.cell(board.ko(first))} {}

  Answer answer(std::uint64_t max_nodes) {
    const std::uint64_t nodes_before = prover_.nodes();
    node_limit_ = nodes_before + max_nodes;
    Answer found{.first = first_, .fate = decide(max_nodes), .is_sure = is_sure_};
    const Fate failure = start_.mover == kDefender ? Fate::kDies : Fate::kLives;
    found.line = main_line(ask(aims_[start_.mover], 0).move);
    if (found.fate != failure && !found.line.empty()) found.key = found.line.front().move;
    found.nodes = prover_.nodes() - nodes_before;
    return found;
  }

  // Whether the search so far shows that a key move falls short of its promise.
  bool refutes(const Answer& answer) {
    State state = start_;
    state.terms = ko_won_by(answer.fate == Fate::kKo ? state.mover : other(state.mover));
    return prover_.prove(Fight(frame_, state).after(frame_.cell(answer.key)), 0).is_won();
  }

 private:
  Finding ask(Terms terms, std::uint64_t most_nodes = UINT64_MAX) {
    State state = start_;
    state.terms = terms;
    return prover_.prove(state, std::min(most_nodes, nodes_left()));
  }

  Fate decide(std::uint64_t max_nodes) {
    const Side first = start_.mover;
    const Side second = other(first);
    Finding outright = ask(ko_won_by(second), static_cast<std::uint64_t>(kOutrightShare * max_nodes));
    const Finding by_ko = outright.is_won() ? outright : ask(ko_won_by(first));
    if (!outright.is_decided() && !by_ko.is_lost()) outright = ask(ko_won_by(second));
    is_sure_ = by_ko.is_lost() || (outright.is_decided() && by_ko.is_decided());

    const bool is_won = !by_ko.is_lost() && seems_won(outright);
    if (!is_won && seems_won(by_ko)) {
      aims_ = {ko_won_by(kAttacker), ko_won_by(kDefender)};
      return Fate::kKo;
    }
    const Side loser = is_won ? second : first;
    aims_.fill(ko_won_by(loser));
    if (loser == kDefender) return Fate::kDies;
    if (!is_sure_) return Fate::kLives;

    // Seki is all that the defender can get if it makes no eyes even by ko.
    const Finding eyes = ask(ko_won_by(kDefender, true));
    is_sure_ = eyes.is_decided();
    if (first == kDefender ? eyes.is_lost() : eyes.is_won()) {
      aims_[kAttacker] = ko_won_by(kDefender, true);
      return Fate::kSeki;
    }
    if (first == kDefender && ask(ko_won_by(kAttacker, true)).is_won()) {
      aims_.fill(ko_won_by(kAttacker, true));  // So that the key move is not one that only gets seki.
    }
    return Fate::kLives;
  }

  std::uint64_t nodes_left() const { return node_limit_ - std::min(node_limit_, prover_.nodes()); }

  // Each side plays for its aim, or else holds out as long as it can.
  std::vector<PlayedMove> main_line(Cell cell) {
    std::vector<PlayedMove> line;
    Board board = board_;
    State state = start_;
    state.terms = aims_[state.mover];
    for (Color color = first_; cell != kPass && line.size() < kLongestLine; color = opponent(color)) {
      const Move move = frame_.move(cell);
      if (board.check(color, move) != Legality::kLegal) break;
      line.push_back({color, move});
      board.play(color, move);
      state = Fight(frame_, state).after(cell);
      state.terms = aims_[state.mover];
      const Finding finding = prover_.prove(state, kLineNodes);
      if (finding.is_lost() && (finding.work < kObviousWork || aims_[kAttacker] != aims_[kDefender])) break;
      cell = finding.move;
      if (finding.is_lost() && (bit(cell) & frame_.fillings.front()) != 0) break;  // Only stalling is left.
      if (!finding.is_decided() && line.size() >= kLongestGuess) break;
    }
    return line;
  }

  const Board& board_;
  const Frame& frame_;
  Prover& prover_;
  Color first_;
  State start_;
  std::uint64_t node_limit_ = 0;
  bool is_sure_ = false;
  std::array<Terms, 2> aims_;  // The terms under which each side chooses its moves.
};

// A narrow zone is quick to search, and favours the attacker: so life in it is final, and anything else is
// the best guess until a wider one is read out.
Answer widen(const Board& board, const Frame& frame, Prover& prover, Color defender, Color first,
             std::uint64_t max_nodes) {
  const std::uint64_t start = prover.nodes();
  std::optional<Answer> best;
  for (const Bits filling : frame.fillings) {
    const std::uint64_t left = max_nodes - std::min(max_nodes, prover.nodes() - start);
    Inquiry inquiry(board, frame, prover, defender, first, filling);
    Answer answer = inquiry.answer(left);
    if (!answer.is_sure && best &&
        (first == defender ? answer.fate <= best->fate : !inquiry.refutes(*best))) {
      best->is_sure = false;
      break;
    }
    best = std::move(answer);
    if (!best->is_sure || best->fate == Fate::kLives) break;
  }
  best->nodes = prover.nodes() - start;
  return *best;
}

// Anything short of life is proved only if it also holds in the fully opened frame. False if it does not.
bool confirm(Answer& answer, const Board& board, const Frame& frame, Color defender,
             std::uint64_t max_nodes) {
  const auto read = [&](const Frame& opened) {
    const std::uint64_t left = max_nodes - std::min(max_nodes, answer.nodes);
    Prover prover(opened, left);
    Answer check = Inquiry(board, opened, prover, defender, answer.first, 0).answer(left);
    check.nodes = answer.nodes += prover.nodes();
    return check;
  };
  const Answer check = read(frame.opened(/*fully=*/true));
  const bool is_refuted = check.is_sure && check.fate != answer.fate;
  // A key move has to work in the frame that is against its player.
  if (check.is_sure && !is_refuted && answer.first != defender) answer = check;
  if (is_refuted && answer.first == defender) {
    // A way out that takes less help is more likely to be real.
    if (const Answer guess = read(frame.opened(/*fully=*/false)); guess.is_sure && guess.fate > answer.fate)
      answer = guess;
  }
  answer.is_sure = check.is_sure && !is_refuted;
  return !is_refuted;
}

}  // namespace

Solution solve_group(const Board& board, const Group& group, std::span<const Color> firsts,
                     std::uint64_t max_nodes) {
  const Frame frame = frame_group(board, group);
  Prover prover(frame, max_nodes);
  Solution solution{.doubt = frame.doubt};
  for_each_cell(frame.zone & ~(frame.attacker | frame.defender),
                [&](Cell cell) { solution.zone.push_back(frame.move(cell).point()); });
  for (const Color first : firsts) {
    Answer& answer =
        solution.answers.emplace_back(widen(board, frame, prover, group.color, first, max_nodes));
    answer.is_sure &= frame.doubt == Doubt::kNone;
    if (answer.is_sure && answer.fate != Fate::kLives &&
        !confirm(answer, board, frame, group.color, max_nodes))
      solution.doubt = Doubt::kOpen;
  }
  if (solution.answers.size() == 2) {
    Answer& one = solution.answers.front();
    Answer& another = solution.answers.back();
    const bool is_settled =
        one.is_sure && another.is_sure && one.fate == another.fate && one.fate != Fate::kKo;
    if (is_settled) one.key = another.key = Move::pass();
  }
  return solution;
}

bool is_proved(Goal goal, const Board& board, Point stone, Color first, const Area& zone,
               std::uint64_t max_nodes) {
  Group group{*board.at(stone)};
  for (const Point point : board.block(stone)) group.stones |= area_of(point);
  const std::optional<Frame> frame = frame_zone(board, group, zone | group.stones);
  if (!frame) return false;
  const State start{.stones = {frame->attacker, frame->defender},
                    .group = frame->group,
                    .mover = first == group.color ? kDefender : kAttacker,
                    .terms = goal == Goal::kSurvives ? Terms{} : ko_won_by(kDefender)};
  const Finding finding = Prover(*frame, max_nodes).prove(start, max_nodes);
  return (goal == Goal::kSurvives) == (first == group.color) ? finding.is_won() : finding.is_lost();
}

}  // namespace hayago::solve
