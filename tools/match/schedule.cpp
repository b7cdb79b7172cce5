#include "tools/match/schedule.hpp"

#include <cstdlib>
#include <unordered_set>

#include "engine/base/hashing.hpp"

namespace hayago::match {
namespace {

constexpr int kUsualMoves = 4;  // Some thousands of distinct positions on 9x9, and few that decide the game.
constexpr int kSmallestBoardForThirdLine = 7;
constexpr int kHighestLine = 5;
constexpr int kPointsTakenByAStone = 5;  // Its own and its neighbours'.
constexpr int kTriesBeforeRepeating = 100;

std::vector<Point> opening_points(BoardSize size) {
  const int lowest_line = size.shorter() >= kSmallestBoardForThirdLine ? 3 : 2;
  std::vector<Point> points;
  for (int index = 0; index < size.points(); ++index) {
    const Point point = Point::from_index(index, size);
    const int line = point.line(size);
    if (line >= lowest_line && line <= kHighestLine) points.push_back(point);
  }
  return points;
}

Opening draw_opening(std::vector<Point> points, int moves, std::uint64_t seed) {
  Opening opening;
  for (int move = 0; move < moves; ++move) {
    const Point stone = points[mix(seed, move) % points.size()];
    opening.emplace_back(stone);
    std::erase_if(points, [&](Point point) {
      return std::abs(point.row - stone.row) + std::abs(point.column - stone.column) <= 1;
    });
  }
  return opening;
}

std::uint64_t position_hash(const Opening& opening, BoardSize size) {
  return symmetric_hash(size, [&](auto number_of) {
    std::uint64_t sum = 0;
    for (std::size_t move = 0; move < opening.size(); ++move) sum += mix(move % 2, number_of(opening[move]));
    return sum;
  });
}

}  // namespace

Schedule::Schedule(const MatchSettings& settings) : fixed_colors_(settings.fixed_colors) {
  const int count = settings.founders();
  for (int player = 0; player < count; ++player) {
    if (!settings.baseline) {
      for (int other = player + 1; other < count; ++other) pairings_.push_back({player, other});
    } else if (player != *settings.baseline) {
      pairings_.push_back({player, *settings.baseline});
    }
  }
  blocks_.push_back({1, 0, pairing_count(), 0});
  for (int player = count; player < std::ssize(settings.players); ++player)
    add_player(player, settings.baseline, *settings.players[player].joined_after);
}

// Its pairings first catch up with the others, and then all go on together.
void Schedule::add_player(int player, std::optional<int> baseline, int round) {
  const int before = pairing_count();
  const int first_number = number(0, round);
  if (baseline) pairings_.push_back({player, *baseline});
  for (int other = 0; other < player && !baseline; ++other) pairings_.push_back({other, player});
  const int added = pairing_count() - before;
  blocks_.push_back({first_number, before, added, 0});
  blocks_.push_back({first_number + added * round, 0, pairing_count(), round});
}

Fixture Schedule::fixture(int number) const {
  const Block& block = *std::prev(std::ranges::upper_bound(blocks_, number, {}, &Block::first_number));
  const int pairing = block.first_pairing + (number - block.first_number) % block.pairings;
  const int round = block.first_round + (number - block.first_number) / block.pairings;
  auto [black, white] = pairings_[pairing];
  if (round % 2 == 1 && !fixed_colors_) std::swap(black, white);
  return {number, pairing, round, round / 2, black, white};
}

int Schedule::number(int pairing, int round) const {
  const Block& block = *std::find_if(blocks_.rbegin(), blocks_.rend(), [=](const Block& one) {
    return round >= one.first_round && pairing >= one.first_pairing;
  });
  return block.first_number + (round - block.first_round) * block.pairings + pairing - block.first_pairing;
}

std::vector<Fixture> Schedule::fixtures(int games_per_pairing, Shard shard) const {
  std::vector<Fixture> fixtures;
  for (int game = 0; game < games_per_pairing * pairing_count(); ++game) {
    const Fixture next = fixture(number(game % pairing_count(), game / pairing_count()));
    if (next.shard_among(shard.count) == shard) fixtures.push_back(next);
  }
  return fixtures;
}

int max_opening_moves(BoardSize size) {
  return (static_cast<int>(opening_points(size).size()) + kPointsTakenByAStone - 1) / kPointsTakenByAStone;
}

int default_opening_moves(BoardSize size) { return std::min(kUsualMoves, max_opening_moves(size) / 2 * 2); }

std::vector<Opening> make_openings(BoardSize size, int moves, int count, std::uint64_t seed) {
  const std::vector<Point> points = opening_points(size);
  std::vector<Opening> openings;
  std::unordered_set<std::uint64_t> used;
  int tries = 0;
  for (std::uint64_t draw = 0; std::ssize(openings) < count; ++draw) {
    Opening opening = draw_opening(points, moves, mix(seed, draw));
    if (moves == 0 || ++tries > kTriesBeforeRepeating) used.clear();
    if (used.insert(position_hash(opening, size)).second) {
      openings.push_back(std::move(opening));
      tries = 0;
    }
  }
  return openings;
}

}  // namespace hayago::match
