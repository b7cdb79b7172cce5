// The embedded network's outputs against those that PyTorch gave, and the file that they come from.
// docs/network.md says how they were recorded.
#include "kernels/network/network.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>

#include "engine/play/request.hpp"
#include "kernels/playout/weights/weights.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/network.hpp"
#include "tools/train/selfplay/examples.hpp"

namespace hayago::selfplay {
namespace {

// The input is made as in play, and the record's was made as in training.
void evaluate_end(const Record& record, NetworkBatch& batch) {
  Board board(record.start.size);
  for (const Point point : board.points()) board.set(point, record.start.stone_at(point));
  Game game(board.size());
  game.set_up(board, record.start.to_move);
  for (const Ply& ply : record.plies) game.play(game.to_move(), ply.move);
  const SearchRequest request = make_request(game, game.to_move());
  encode_input(prepare_start(request.position), record.terms, request.recent_moves, {}, {},
               batch.inputs()[0]);
  batch.submit(board.size(), 1);
  batch.wait();
}

// Of a logit. Other outputs are held to it in their own scale.
void check_against_record(Backend& backend, float tolerance) {
  const auto batch = backend.make_network_batch(1);
  std::ifstream games(HAYAGO_TEST_SOURCES "/games.jsonl");
  std::ifstream outputs(HAYAGO_TEST_SOURCES "/outputs.txt");
  const auto check_next = [&](float found, float scale) {
    float expected = 0;
    outputs >> expected;
    REQUIRE(std::abs(found - expected) < tolerance * scale);
  };
  int count = 0;
  for (std::string line; std::getline(games, line); ++count) {
    const Record record = parse_record(line);
    const int size = record.start.size.width;
    CAPTURE(size);
    evaluate_end(record, *batch);
    const NetworkOutput& output = batch->output(0);
    const Color mover = record.plies.size() % 2 == 0 ? record.start.to_move : opponent(record.start.to_move);
    const NetworkValue value = read_value(output, size, record.terms.komi_against(mover));
    check_next(static_cast<float>(size), 1);
    for (int i = 0; i < size * size; ++i) check_next(output.logits[i], 1);
    check_next(output.pass_logit(), 1);
    for (int i = 0; i < size * size; ++i) check_next(output.ownership[i], 0.25);
    check_next(value.win_rate, 0.25);
    check_next(value.area_lead, static_cast<float>(size) / 4);
    check_next(value.area_stdev, static_cast<float>(size) / 4);
  }
  CHECK(count == 5);
}

TEST_CASE("the CPU's policy, ownership and value are PyTorch's") {
  check_against_record(*make_cpu_backend(*test::weights_with(*embedded_network())), 0.02F);
}

TEST_CASE("a damaged network of version 2 is refused with the cause") {
  const std::string good(embedded_network_file());
  const auto with = [&](std::string_view old, std::string_view text) {
    return std::string(good).replace(good.find(old), old.size(), text);
  };
  const auto check_refused = [](const char* cause, const std::string& bytes) {
    test::check_error<std::runtime_error>(cause, [&] { decode_network(bytes); });
  };
  check_refused("cut short", good.substr(0, 100));
  check_refused("cut short", good.substr(0, good.size() - 1));
  check_refused("checksum", good + "\n");
  check_refused("not a Hayago network", with("hayago-network", "another-thing!"));
  check_refused("newer than version 2", with(R"("version":"2")", R"("version":"3")"));
  check_refused("header", with("dtype", "dt\"pe"));
  check_refused("half precision", with("F16", "F32"));
  check_refused(R"(lacks the tensor "ownership")", with("ownership", "ownershop"));
  check_refused("unknown tensor", with("layers.0.context", "layers.1.context"));
  check_refused("shape 5", with(R"("shape":[5])", R"("shape":[4])"));
}

TEST_SUITE("gpu") {
  TEST_CASE("the GPU's policy, ownership and value are PyTorch's") {
    if (const auto cuda = test::cuda_or_skip(*test::weights_with(*embedded_network())))
      check_against_record(*cuda, 0.09F);
  }
}

}  // namespace
}  // namespace hayago::selfplay
