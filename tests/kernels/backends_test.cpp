// The backends against the reference statistics, and against each other.
#include "kernels/backends.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/kernels/support.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/gpu.hpp"

namespace hayago {
namespace {

// Light playouts from the empty board, on which three independent implementations agree.
struct Reference {
  int size;
  double mean_moves;
  double moves_deviation;
  double wins_at_small_komi;
  double wins_at_full_komi;
};
constexpr std::array kReferences{Reference{9, 111.06, 16, 0.524, 0.421},
                                 Reference{13, 219.4, 20, 0.518, 0.445},
                                 Reference{19, 455.4, 28, 0.512, 0.464}};

void check_reference(Backend& backend, const Reference& reference, int leaves) {
  constexpr double kSigmas = 4;
  constexpr double kMovesRounding = 0.05;
  constexpr double kWinsRounding = 0.0006;
  const double playouts = static_cast<double>(leaves) * kMaxLeafPlayouts;
  const auto batch = backend.make_batch(leaves);
  for (const float komi : {0.5F, 7.5F}) {
    fill_with_root(batch->leaves(), kMaxLeafPlayouts);
    batch->submit({.roots = {{prepare_start({.size = reference.size}), komi}},
                   .kind = PlayoutKind::kLight,
                   .seed = static_cast<std::uint64_t>(komi)},
                  leaves);
    batch->wait();
    double moves = 0;
    double wins = 0;
    for (int leaf = 0; leaf < leaves; ++leaf) {
      moves += batch->result(leaf).totals.moves / playouts;
      wins += batch->result(leaf).totals.black_half_wins / (2 * playouts);
    }
    CAPTURE(reference.size);
    CAPTURE(komi);
    CHECK(std::abs(moves - reference.mean_moves) <
          kSigmas * reference.moves_deviation / std::sqrt(playouts) + kMovesRounding);
    CHECK(std::abs(wins - (komi < 1 ? reference.wins_at_small_komi : reference.wins_at_full_komi)) <
          kSigmas * 0.5 / std::sqrt(playouts) + kWinsRounding);
  }
}

void append_bytes(std::vector<std::byte>& bytes, std::span<const std::byte> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

// Everything that a backend returns for leaves at several depths below a position, each with its own number
// of playouts. Their streams cross a boundary of 32 bits.
std::vector<std::byte> all_results(Backend& backend, const Game& game, PlayoutJob job) {
  constexpr int kLeaves = 6;
  job.roots.front().start = prepare_start(game.position());
  const std::vector<Move> line = cpu::record_playout(job, test::default_tables()).moves;
  const auto batch = backend.make_batch(kLeaves);
  for (std::size_t i = 0; i < kLeaves; ++i) {
    Leaf& leaf = batch->leaves()[i];
    leaf.root = i % 2;
    leaf.playouts = std::array<std::uint8_t, kLeaves>{5, 1, 2, 17, 1, 3}[i];
    leaf.first_playout = 0xfffffff0 + 4 * i;
    leaf.length = std::min({i * i * i, line.size(), leaf.path.size()});
    std::copy_n(line.begin(), leaf.length, leaf.path.begin());
  }
  // Every other leaf has a root with terms of its own.
  job.roots.push_back({job.roots.front().start, -3, !job.roots.front().passes_are_final});
  std::vector<std::byte> bytes;
  // The second round finds out whether the first left anything behind.
  for (const bool collect_amaf : {true, false}) {
    job.collect_amaf = collect_amaf;
    batch->submit(job, kLeaves);
    batch->wait();
    for (int leaf = 0; leaf < kLeaves; ++leaf) {
      const LeafResult result = batch->result(leaf);
      append_bytes(bytes, std::as_bytes(std::span(&result.totals, 1)));
      append_bytes(bytes, std::as_bytes(result.amaf));
      append_bytes(bytes, std::as_bytes(result.ownership));
    }
  }
  return bytes;
}

TEST_CASE("light playouts on the CPU have the reference statistics") {
  const auto backend = make_cpu_backend(*embedded_weights());
  for (const Reference& reference : kReferences) {
    check_reference(*backend, reference, 16'000 / (reference.size * reference.size));
  }
}

TEST_CASE("the portable routines play the same moves as this processor's fastest") {
  for (const BoardSize size : test::with_rectangles({2, 9, 14, 15, 19, 25})) {
    for (const PlayoutKind kind : {PlayoutKind::kLight, PlayoutKind::kHeavy}) {
      const PlayoutJob job{.roots = {{prepare_start(test::game_after(size, size.side(), 1).position())}},
                           .kind = kind,
                           .seed = 2};
      const cpu::Routines& portable = cpu::portable_routines(size);
      CHECK(portable.prepare(job.roots.front().start.position) == job.roots.front().start);
      LeafTotals totals;
      std::vector<Move> moves(max_playout_moves(size));
      portable.play_leaf({job, test::default_tables(), {}}, {.totals = &totals, .moves = moves});
      moves.resize(totals.moves);
      CHECK(moves == cpu::record_playout(job, test::default_tables()).moves);
    }
  }
}

TEST_CASE("a job out of range is refused") {
  const auto backend = make_cpu_backend(*embedded_weights());
  const auto batch = backend->make_batch(2);
  CHECK_THROWS_AS(batch->submit({.roots = {{{{.size = 26}}}}}, 1), std::invalid_argument);
  CHECK_THROWS_AS(batch->submit({.roots = {{prepare_start({.size = 9})}}}, 3), std::invalid_argument);
  CHECK_THROWS_AS(batch->submit({.roots = {{prepare_start({.size = 9})}, {prepare_start({.size = 7})}}}, 2),
                  std::invalid_argument);
  for (const Leaf& leaf : {Leaf{.root = 1}, Leaf{.playouts = 0}}) {
    batch->leaves()[0] = leaf;
    CHECK_THROWS_AS(batch->submit({.roots = {{prepare_start({.size = 9})}}}, 1), std::invalid_argument);
  }
}

// One batch of many leaves, so that a card's blocks take several playouts each, and some take none.
void check_mixed_counts(Backend& backend, PlayoutKind kind, int leaves) {
  constexpr std::array<std::uint8_t, 5> kCounts{1, kMaxLeafPlayouts, 2, 33, 7};
  const PlayoutJob job{.roots = {{prepare_start({.size = {5, 4}})}}, .kind = kind, .seed = 3};
  const auto batch = backend.make_batch(leaves);
  for (int i = 0; i < leaves; ++i)
    batch->leaves()[i] = {.playouts = kCounts[i % kCounts.size()], .first_playout = 1000U * i};
  batch->submit(job, leaves);
  batch->wait();
  for (int i = 0; i < leaves; ++i) {
    LeafTotals expected;
    for (int playout = 0; playout < kCounts[i % kCounts.size()]; ++playout) {
      const auto alone = cpu::record_playout(job, test::default_tables(), 1000U * i + playout);
      expected.score += alone.score;
      expected.moves += alone.moves.size();
    }
    REQUIRE(batch->result(i).totals.score == expected.score);
    REQUIRE(batch->result(i).totals.moves == expected.moves);
  }
}

TEST_CASE("each leaf of a batch gets the playouts that it asks for") {
  check_mixed_counts(*make_cpu_backend(*embedded_weights()), PlayoutKind::kHeavy, 5);
}

TEST_SUITE("gpu") {
  TEST_CASE("the GPU's results are the CPU's") {
    const auto cuda = test::cuda_or_skip();
    if (cuda == nullptr) return;
    const auto cpu = make_cpu_backend(*embedded_weights());
    for (const BoardSize size : test::with_rectangles({2, 5, 9, 13, 19, 25})) {
      for (const PlayoutKind kind : {PlayoutKind::kLight, PlayoutKind::kHeavy}) {
        for (int quarters = 0; quarters < 5; ++quarters) {
          CAPTURE(format_size(size));
          CAPTURE(kind);
          CAPTURE(quarters);
          const Game game = test::game_after(size, quarters * size.points() / 4, size.side());
          const PlayoutJob job{.roots = {{{}, static_cast<float>(quarters) / 2, quarters % 2 == 0}},
                               .kind = kind,
                               .seed = 0x9e3779b97f4a7c15 * (quarters + 1),
                               .collect_ownership = true};
          CHECK(all_results(*cuda, game, job) == all_results(*cpu, game, job));
        }
      }
    }
  }

  TEST_CASE("each leaf of a batch on the GPU gets the playouts that it asks for") {
    const auto cuda = test::cuda_or_skip();
    if (cuda == nullptr) return;
    for (const PlayoutKind kind : {PlayoutKind::kLight, PlayoutKind::kHeavy}) {
      for (const int leaves : {5, 2000}) check_mixed_counts(*cuda, kind, leaves);
    }
  }

  TEST_CASE("light playouts on the GPU have the reference statistics") {
    const auto cuda = test::cuda_or_skip();
    if (cuda == nullptr) return;
    for (const Reference& reference : kReferences) check_reference(*cuda, reference, 4000);
  }

  TEST_CASE("a device that is not there is named") {
    if (test::cuda_or_skip() == nullptr) return;
    test::check_error<BackendError>("no GPU 200", [&] { make_cuda_backend(*embedded_weights(), 200); });
  }
}

}  // namespace
}  // namespace hayago
