// The network's file, and its logits against those that PyTorch gave. docs/network.md says how they were
// recorded.
#include "kernels/network/network.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <numeric>
#include <random>

#include "engine/go/sgf/sgf.hpp"
#include "engine/model/model.hpp"
#include "engine/play/request.hpp"
#include "kernels/cpu/network_batch.hpp"
#include "kernels/cuda/network_layout.hpp"
#include "kernels/playout/weights/weights_file.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/network.hpp"

namespace hayago {
namespace {

constexpr float kIntegerTolerance = 0.004F;
constexpr float kHalfPrecisionTolerance = 0.03F;

std::filesystem::path fixture(const char* name) {
  return std::filesystem::path(HAYAGO_NETWORK_FIXTURES) / name;
}

// With a NaN, the result is one.
template <class Values>
float largest_difference(const Values& a, const Values& b, int count) {
  float largest = 0;
  for (int i = 0; i < count && !std::isnan(largest); ++i) largest = std::max(std::abs(a[i] - b[i]), largest);
  return largest;
}

// The input is made as in play, and the record's was made as in training.
void check_against_record(NetworkBatch& batch, const char* file, float tolerance) {
  std::ifstream record(fixture(file));
  int games = 0;
  const auto check_game = [&](const SgfGame& sgf) {
    Game game = sgf.game;
    while (game.moves().back().move.is_pass()) game.undo();
    game.undo();
    const SearchRequest request = make_request(game, game.to_move());
    encode_input(prepare_start(request.position), {}, request.recent_moves, {}, {}, batch.inputs()[0]);
    batch.submit(game.size(), 1);
    batch.wait();

    int side = 0;
    record >> side;
    const BoardSize size = side;
    REQUIRE(size == game.size());
    decltype(NetworkOutput::logits) expected{};
    for (int i = 0; i < size.points(); ++i) record >> expected[i];
    CAPTURE(format_size(size));
    CHECK(largest_difference(batch.output(0).logits, expected, size.points()) < tolerance);
    ++games;
  };
  read_sgf_collection(read_sgf_file(fixture("games.sgf")), check_game, [](const SgfError& /*error*/) {});
  CHECK(games == 6);
}

std::shared_ptr<const Network> network_in(const std::filesystem::path& file) {
  Weights weights;
  load_network(file, weights);
  return weights.network;
}

TEST_CASE("the CPU's logits are PyTorch's, with each instruction set") {
  for (const cpu::NetworkLoops* loops : cpu::usable_loops()) {
    const cpu::HostNetwork network(network_in(fixture("tiny.network")), *loops);
    check_against_record(*network.make_batch(1), "logits.txt", kIntegerTolerance);
  }
}

// As a filter does it, but point by point.
float convolve_plainly(std::span<const float> weights, cpu::Matrix source, BoardSize size, int point) {
  float sum = 0;
  for (int tap = 0; tap < Convolution::kTaps; ++tap) {
    const int row = point / size.width + tap / 3 - 1;
    const int column = point % size.width + tap % 3 - 1;
    if (row < 0 || row >= size.height || column < 0 || column >= size.width) continue;
    const float* inputs = source.row(row * size.width + column);
    sum = std::inner_product(inputs, inputs + source.width, &weights[tap * source.width], sum);
  }
  return sum;
}

TEST_CASE("tiles of either side give the plain convolution, also where they overhang a rectangle") {
  constexpr std::ptrdiff_t kWidth = cpu::kPanelOutputs;
  constexpr std::ptrdiff_t kOutputWeights = Convolution::kTaps * kWidth;
  std::mt19937 random(1);
  const auto draw = [&](std::ptrdiff_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = std::uniform_real_distribution(-0.5F, 0.5F)(random);
    return values;
  };
  const std::vector<float> weights = draw(kWidth * kOutputWeights);
  for (const BoardSize size : {BoardSize(2), BoardSize(9), BoardSize(13, 5), BoardSize(7, 11)}) {
    std::vector<float> inputs = draw((size.points() + 1) * kWidth);
    const cpu::Matrix source{inputs.data(), kWidth};
    std::vector<float> expected(size.points() * kWidth);
    for (int i = 0; i < std::ssize(expected); ++i) {
      expected[i] = convolve_plainly(std::span(weights).subspan(i % kWidth * kOutputWeights), source, size,
                                     static_cast<int>(i / kWidth));
    }
    for (const cpu::NetworkLoops* loops : cpu::usable_loops()) {
      for (const int tile_side : {cpu::kSmallTile, cpu::kLargeTile}) {
        std::vector<float> sums(inputs.size());
        cpu::FilterScratch scratch;
        cpu::Filter(weights, 3, tile_side, kWidth, *loops)
            .apply({.size = size, .positions = 1, .source = source, .sums = sums.data(), .keeps_sums = true},
                   scratch);
        CAPTURE(format_size(size));
        CAPTURE(tile_side);
        CHECK(largest_difference(sums, expected, static_cast<int>(expected.size())) < kIntegerTolerance);
      }
    }
  }
  CHECK(cpu::best_tile(9) == cpu::kSmallTile);
  CHECK(cpu::best_tile(19) == cpu::kLargeTile);
}

TEST_CASE("a network batch refuses what it has no room for") {
  const auto backend = make_cpu_backend(*test::weights_with(test::network_drawn_to(plane::kKo, 1)));
  const auto batch = backend->make_network_batch(2);
  CHECK_THROWS_AS(batch->submit(9, 3), std::invalid_argument);
  CHECK_THROWS_AS(batch->submit(26, 1), std::invalid_argument);
  CHECK_THROWS_AS(make_cpu_backend(*embedded_weights())->make_network_batch(1), std::invalid_argument);
}

// A file of no blocks, whose values are all `half`.
std::string network_file(std::uint32_t channels, std::uint32_t blocks, std::uint16_t half) {
  std::string body;
  append_number(body, channels);
  append_number(body, blocks);
  for (int i = 0; i < 32 * (9 * 32 + 2); ++i) append_number(body, half);
  return WeightsFormat("network", "HAYAGONN", 1).frame(body);
}

TEST_CASE("a network's weights are read exactly, down to the smallest") {
  CHECK(decode_network(network_file(32, 0, 0xc248)).policy.back() == -3.140625F);
  CHECK(decode_network(network_file(32, 0, 0x7bff)).policy.back() == 65504);
  CHECK(decode_network(network_file(32, 0, 0x0001)).policy.back() == 0x1p-24F);
}

TEST_CASE("a damaged network file is refused with the cause") {
  const auto check_refused = [](const char* cause, const std::string& bytes) {
    test::check_error<std::runtime_error>(cause, [&] { decode_network(bytes); });
  };
  const std::string good = network_file(32, 0, 0);
  check_refused("not a Hayago network file", encode_weights(*embedded_weights()));
  check_refused("version 2", std::string(good).replace(8, 1, "\2"));
  check_refused("checksum", std::string(good).replace(100, 1, "x"));
  check_refused("cut short", good.substr(0, 15));
  check_refused("cut short", network_file(96, 40, 0));
  check_refused("too long", good + "\n");
  check_refused("48 channels", network_file(48, 0, 0));
  check_refused("4294967295 blocks", network_file(32, ~0U, 0));
  check_refused("not finite", network_file(32, 0, 0x7e00));
  test::check_error<std::runtime_error>("network in absent: No such file", [] { network_in("absent"); });
}

// Its weights are exact in half precision, and keep the activations near 1.
Network random_network(int channels, int blocks) {
  std::minstd_rand random;
  const auto draw = [&](int count, float step) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(static_cast<int>(random() % 129) - 64) * step;
    return values;
  };
  const int pooled = kPoolings * channels;
  Network network{.channels = channels, .policy = draw(channels, 0x1p-6F)};
  for (int layer = 0; layer <= 2 * blocks; ++layer) {
    const int inputs = layer == 0 ? plane::kCount : channels;
    network.layers.push_back({inputs,
                              draw(channels * Convolution::kTaps * inputs, layer == 0 ? 0x1p-8F : 0x1p-11F),
                              draw(channels, 0x1p-8F)});
    if (layer % 4 == 0)
      network.layers.back().context =
          draw((layer == 0 ? NetworkInput::kScalars : pooled) * channels, 0x1p-11F);
  }
  network.value = {
      draw(channels, 0x1p-8F),
      {draw((pooled + NetworkInput::kScalars) * channels, 0x1p-10F), draw(channels, 0x1p-8F)},
      {draw(channels * NetworkOutput::kScalars, 0x1p-8F), draw(NetworkOutput::kScalars, 0x1p-6F)}};
  return network;
}

void evaluate_games(NetworkBatch& batch, BoardSize size) {
  const int count = static_cast<int>(batch.inputs().size());
  for (int i = 0; i < count; ++i) {
    const Position position = test::game_after(size, size.points() / 2, i).position();
    encode_input(prepare_start(position), {.komi = 7.0F * static_cast<float>(i)}, {}, {}, {},
                 batch.inputs()[i]);
  }
  batch.submit(size, count);
  batch.wait();
}

void check_against_cpu(const Weights& weights, NetworkKernel kernel, const std::vector<BoardSize>& sizes,
                       float tolerance) {
  constexpr int kPositions = 3;
  const auto cuda = test::cuda_or_skip(weights, kernel);
  if (cuda == nullptr) return;
  const auto found = cuda->make_network_batch(kPositions);
  const auto host = make_cpu_backend(weights);
  const auto expected = host->make_network_batch(kPositions);
  for (const BoardSize size : sizes) {
    CAPTURE(kernel);
    CAPTURE(format_size(size));
    evaluate_games(*found, size);
    evaluate_games(*expected, size);
    for (int i = 0; i < kPositions; ++i) {
      const NetworkOutput& gpu = found->output(i);
      const NetworkOutput& cpu = expected->output(i);
      CHECK(largest_difference(gpu.logits, cpu.logits, size.points()) < tolerance);
      CHECK(largest_difference(gpu.ownership, cpu.ownership, size.points()) < tolerance);
      CHECK(largest_difference(gpu.scalars, cpu.scalars, NetworkOutput::kScalars) < tolerance);
    }
  }
}

TEST_CASE("a network with transposed taps gives the transposed outputs on a transposed rectangle") {
  const Network network = random_network(32, 2);
  Network transposed = network;
  for (Convolution& layer : transposed.layers) {
    const std::vector<float> weights = layer.weights;
    for (int i = 0; i < std::ssize(weights); ++i) {
      const int tap = i / layer.inputs % Convolution::kTaps;
      layer.weights[i] = weights[i + (tap % 3 * 3 + tap / 3 - tap) * layer.inputs];
    }
  }
  const auto wide_backend = make_cpu_backend(*test::weights_with(network));
  const auto tall_backend = make_cpu_backend(*test::weights_with(transposed));
  const auto wide = wide_backend->make_network_batch(1);
  const auto tall = tall_backend->make_network_batch(1);
  for (const BoardSize size : {BoardSize{13, 9}, BoardSize{25, 2}}) {
    const std::vector<Point> points = Board(size).points();
    const auto turned = [&](Point point) { return point.column * size.height + point.row; };
    evaluate_games(*wide, size);
    tall->inputs()[0] = wide->inputs()[0];
    for (const Point point : points)
      tall->inputs()[0].planes[turned(point)] = wide->inputs()[0].planes[point.index(size)];
    tall->submit({size.height, size.width}, 1);
    tall->wait();
    for (const Point point : points) {
      REQUIRE(std::abs(tall->output(0).logits[turned(point)] - wide->output(0).logits[point.index(size)]) <
              kIntegerTolerance);
    }
  }
}

TEST_CASE("the GPU's blocks fit every board into the shared memory of every card") {
  using gpu::network::hopper_layout;
  using gpu::network::kGeneralShape;
  using gpu::network::kHopperShape;
  using gpu::network::Layout;
  constexpr int kKib = 1024;
  for (int width = 2; width <= kMaxBoardSize; ++width) {
    for (int height = 2; height <= kMaxBoardSize; ++height) {
      const BoardSize size{width, height};
      CAPTURE(format_size(size));
      for (const int bytes : {64 * kKib, 99 * kKib}) {
        for (const int channels : Network::kChannels) {
          const Layout layout(kGeneralShape, size, channels, bytes);
          REQUIRE((layout.boards >= 1 && layout.shared_bytes <= bytes));
          REQUIRE(layout.boards * layout.board_threads <= kGeneralShape.threads());
        }
      }
      if (size.longer() > 19) continue;
      // The Hopper kernel needs whole warpgroups and no slices, in the room that its weights leave.
      const auto hopper = [&](int boards) { return hopper_layout(size, 96, 176 * kKib, boards); };
      const Layout full = hopper(kHopperShape.teams);
      REQUIRE(full.boards * full.board_threads == kHopperShape.threads());
      for (int boards = 1; boards <= kHopperShape.teams; ++boards) {
        const Layout layout = hopper(boards);
        REQUIRE(layout.boards * layout.board_threads % (4 * gpu::kWarpSize) == 0);
        REQUIRE(layout.pairs <= layout.slice_pairs);
        REQUIRE(layout.workspace_chunks() <= hopper(1).workspace_chunks());
        REQUIRE(layout.boards <= full.boards);
      }
    }
  }
  CHECK(Layout(kGeneralShape, 19, 96, 99 * kKib).board_chunks == 0);
  CHECK(Layout(kGeneralShape, 9, 96, 99 * kKib).boards == 4);
  for (const int boards : {1, 2, 4}) CHECK(hopper_layout(9, 96, 176 * kKib, boards).boards == boards);
}

TEST_SUITE("gpu") {
  TEST_CASE("the GPU's logits are PyTorch's") {
    const auto cuda = test::cuda_or_skip(*test::weights_with(*network_in(fixture("tiny.network"))));
    if (cuda == nullptr) return;
    check_against_record(*cuda->make_network_batch(1), "logits.txt", kHalfPrecisionTolerance);
  }

  TEST_CASE("a card has been timed when it opens") {
    const auto cuda = test::cuda_or_skip(*test::weights_with(random_network(32, 1)));
    if (cuda == nullptr) return;
    CHECK(cuda->info().limits.playouts_per_second > 0);
    CHECK(cuda->info().limits.seconds_per_position(19) > cuda->info().limits.seconds_per_position(9));
  }

  TEST_CASE("the GPU's outputs are the CPU's, for each width, in batches, and where slices end") {
    for (const int channels : Network::kChannels) {
      CAPTURE(channels);
      const auto weights =
          test::weights_with(random_network(channels, channels == Network::kChannels.back() ? 8 : 2));
      for (const NetworkKernel kernel : {NetworkKernel::kFastest, NetworkKernel::kGeneral}) {
        check_against_cpu(
            *weights, kernel,
            test::with_rectangles({25, 2, 8, 9, 10, 11, 12, 15, 16, 19, 20, {7, 19}, {2, 19}, {19, 18}}),
            kHalfPrecisionTolerance);
      }
    }
  }

  TEST_CASE("a position's outputs are the same however busy the card is") {
    const auto cuda = test::cuda_or_skip(*test::weights_with(*embedded_network()));
    if (cuda == nullptr) return;
    const auto alone = cuda->make_network_batch(1);
    const auto crowd = cuda->make_network_batch(2000);
    for (const BoardSize size : test::with_rectangles({2, 5, 7, 8, 9, 10, 12, 13, 14, 15, 19})) {
      evaluate_games(*alone, size);
      std::ranges::fill(crowd->inputs(), alone->inputs().front());
      for (const int count : {200, 400, 2000}) {
        CAPTURE(format_size(size));
        CAPTURE(count);
        crowd->submit(size, count);
        crowd->wait();
        const NetworkOutput& last = crowd->output(count - 1);
        CHECK(largest_difference(last.logits, alone->output(0).logits, size.points()) == 0);
        CHECK(last.scalars == alone->output(0).scalars);
      }
    }
  }

  TEST_CASE("both kernels give the CPU's outputs for the shipped network") {
    constexpr float kTolerance = 0.1F;  // Its logits are several times as large.
    const auto weights = test::weights_with(*embedded_network());
    REQUIRE(weights->network->channels == 96);
    for (const NetworkKernel kernel : {NetworkKernel::kFastest, NetworkKernel::kGeneral})
      check_against_cpu(*weights, kernel, {19, {13, 9}, {9, 19}}, kTolerance);
  }
}

}  // namespace
}  // namespace hayago
