#include "engine/model/outside/encoder.hpp"

#include <bit>

#include "engine/model/past.hpp"
#include "kernels/network/liberties.hpp"

namespace hayago::outside {
namespace {

class PlaneWriter {
 public:
  PlaneWriter(Input& input, BoardSize size, Symmetry symmetry)
      : planes_(input.planes.data()), strides_(from_top(symmetry).strides(size)) {}

  std::uint32_t& at(Point point) const { return planes_[strides_.index(point)]; }
  void set(Move move, int plane) const {
    if (!move.is_pass()) at(move.point()) |= 1U << plane;
  }
  void set(const PointSet& points, int plane) const {
    points.for_each([&](Point point) { at(point) |= 1U << plane; });
  }

 private:
  std::uint32_t* planes_;
  Symmetry::Strides strides_;
};

// By a stone's liberties, of which 0 means no stone.
constexpr std::array<std::uint32_t, LibertyMap::kMany + 1> planes_of_stone(Plane color) {
  std::array<std::uint32_t, LibertyMap::kMany + 1> planes{};
  for (int count = 1; count <= LibertyMap::kMany; ++count)
    planes[count] = 1U << color | (count <= 3 ? 1U << (kLiberties + count - 1) : 0);
  return planes;
}

// Overwrites every point. Returns the empty ones that are no suicide.
PointSet write_stones(const Start& start, PlaneWriter writer) {
  static constexpr auto kOwn = planes_of_stone(kOwnStones);
  static constexpr auto kOther = planes_of_stone(kOtherStones);
  const LibertyMap liberties(start);
  const Position& position = start.position;
  const Color mover = position.to_move;
  const BoardSize size = position.size;
  PointSet playable;
  for (int row = 0; row < size.height; ++row) {
    std::uint32_t moves = 0;
    for (Point point{row, size.width - 1}; point.column >= 0; --point.column) {
      writer.at(point) = 1U << kOnBoard | kOwn[liberties.of_stone(point, mover)] |
                         kOther[liberties.of_stone(point, opponent(mover))];
      moves = moves << 1 | (liberties.after_move(point, mover) > 0);
    }
    playable.words[row + 1] = moves << 1;
  }
  return playable;
}

// Returns the mover's lead without komi, if the game ended now.
int write_areas(const Start& start, Tax tax, bool allows_suicide, PlaneWriter writer) {
  const Areas areas = find_areas(start, allows_suicide, tax != Tax::kNone);
  const auto own = static_cast<int>(start.position.to_move);
  writer.set(areas.owned[own], kOwnArea);
  writer.set(areas.owned[1 - own], kOtherArea);
  const int lead =
      areas.owned[0].size() - areas.owned[1].size() - (tax == Tax::kAll ? 2 * areas.group_lead : 0);
  return start.position.to_move == Color::kBlack ? lead : -lead;
}

void write_terms(const Rules& rules, BoardSize size, float own_komi, Input& input) {
  constexpr float kKomiScale = 20;
  const auto points = static_cast<float>(size.points());
  const float komi = std::clamp(own_komi, -points - kKomiScale, points + kKomiScale);
  auto& numbers = input.numbers;
  numbers[kOwnKomi] = komi / kKomiScale;
  if (rules.ko != KoRule::kSimple) {
    numbers[kSuperko] = 1;
    numbers[kKindOfSuperko] = rules.ko == KoRule::kPositional ? 0.5F : -0.5F;
  }
  numbers[kSuicide] = rules.allows_suicide;
  numbers[kCountsTerritory] = rules.counting == Counting::kTerritory;
  numbers[kTaxesSeki] = rules.tax != Tax::kNone;
  numbers[kTaxesGroups] = rules.tax == Tax::kAll;
  // A triangular wave of two points, which rises through 0 at each komi with which a full board can be drawn.
  if (rules.counting == Counting::kArea)
    numbers[kKomiParity] = 0.5F - std::abs(std::remainder(komi - points - 0.5F, 2.0F));
}

// The networks have learnt that two passes count the area as it stands. Where that is not so, or where they
// would lose by it and might pass to lose by less, they are shown the position without its last moves.
bool hides_last_pass(const Question& question, bool would_win) {
  if (question.path.length > 0) return !question.terms.passes_are_final || !would_win;
  return !question.terms.passes_are_final && question.start.position.passes < 2;
}

std::uint64_t key_of_board(const Position& position) {
  const int size = position.size.width << 8 | position.size.height;
  return mix_into_key(hash_stones(position), size << 16 | std::bit_cast<std::uint16_t>(position.ko));
}

}  // namespace

PointSet Encoder::encode(const Question& question, Input& input) const {
  const Position& position = question.start.position;
  const Rules& rules = question.past->rules();
  const Standing standing = question.past->after(question.path.moves());
  const PlaneWriter writer(input, position.size, question.symmetry);

  PointSet moves = write_stones(question.start, writer);
  PointSet forbidden = standing.repetitions;
  if (!position.ko.is_pass()) forbidden.insert(position.ko.point());
  writer.set(forbidden, kForbiddenByKo);
  forbidden.for_each([&](Point point) { moves.erase(point); });

  const float komi = static_cast<float>(standing.komi) + question.extra_komi;
  const float own_komi = position.to_move == Color::kWhite ? komi : -komi;
  input.numbers = {};
  write_terms(rules, position.size, own_komi, input);
  input.numbers[kButton] = standing.button_is_free;

  // Where territory is counted, the networks expect more phases after the passes, and see no area until then.
  bool hides_moves = false;
  if (rules.counting == Counting::kArea) {
    const int lead =
        write_areas(question.start, rules.tax, rules.allows_suicide || area_assumes_suicide_, writer);
    hides_moves = standing.passes > 0 && hides_last_pass(question, static_cast<float>(lead) + own_komi > 0);
  }
  input.numbers[kPassEnds] = standing.passes > 0 && !hides_moves;
  const int shown_moves = hides_moves ? 0 : standing.known_moves;
  for (int age = 0; age < shown_moves; ++age) {
    writer.set(question.recent_moves[age], kRecentMoves + age);
    input.numbers[kRecentPasses + age] = question.recent_moves[age].is_pass();
  }

  auto [caught, starts] = read_ladders(question.start);
  remember(position, caught);
  writer.set(starts, kLadderStarts);
  writer.set(caught, kCaught);
  for (int age = 0; age < std::ssize(standing.earlier); ++age) {
    if (age < shown_moves) caught = caught_in(standing.earlier[age]);
    writer.set(caught, kCaught + 1 + age);
  }
  return moves;
}

// A thread that finds a memory busy does without it.
void Encoder::remember(const Position& position, const PointSet& caught) const {
  const std::uint64_t key = key_of_board(position);
  Memory& memory = memories_[key % memories_.size()];
  if (memory.is_busy.test_and_set(std::memory_order_acquire)) return;
  memory.key = key;
  memory.caught = caught;
  memory.is_busy.clear(std::memory_order_release);
}

PointSet Encoder::caught_in(const Position& position) const {
  const std::uint64_t key = key_of_board(position);
  if (Memory& memory = memories_[key % memories_.size()];
      !memory.is_busy.test_and_set(std::memory_order_acquire)) {
    const std::optional<PointSet> known = memory.key == key ? std::optional(memory.caught) : std::nullopt;
    memory.is_busy.clear(std::memory_order_release);
    if (known) return *known;
  }
  const PointSet caught = read_ladders(prepare_start(position)).caught;
  remember(position, caught);
  return caught;
}

}  // namespace hayago::outside
