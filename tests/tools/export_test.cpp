// The file of examples that the network learns from.
#include <doctest/doctest.h>

#include <cstring>

#include "engine/go/sgf/sgf.hpp"
#include "engine/play/request.hpp"
#include "kernels/network/input.hpp"
#include "tests/kernels/support.hpp"
#include "tools/train/fit.hpp"

namespace hayago::train {
namespace {

std::string export_all(const Corpus& corpus, int threads) {
  std::string file;
  export_corpus(corpus, threads, [&](std::string_view piece) { file += piece; });
  return file;
}

TEST_CASE("an example holds what the search would show the network, and the move that followed") {
  Game game = test::game_after(5, 12, 1);
  const Point move = game.moves()[10].move.point();
  Game large(7);
  large.play(Color::kBlack, Move::pass());
  large.play(Color::kWhite, Move(Point{6, 6}));
  const std::string file = export_all({.training = {to_record(game)}, .held_out = {to_record(large)}}, 1);

  struct Row {
    std::array<float, 3> flags;  // Held out, has a policy, has a value.
    std::array<float, 11> numbers;
    std::array<std::uint16_t, 32> policy;
    std::array<std::uint16_t, 2> reply;
    float weight;
    std::array<std::int8_t, 28> ownership;
    std::array<std::uint32_t, 25> planes;
  } row{};
  using namespace std::string_view_literals;
  REQUIRE(file.starts_with("HAYAGOEX\3\0\0\0\5\0\0\0\14\0\0\0"sv));
  REQUIRE(file.substr(20 + 12 * sizeof row).starts_with("\7\0\0\0\1\0\0\0"sv));
  std::memcpy(&row.flags, &file[28 + 12 * sizeof row], sizeof row.flags);
  CHECK(row.flags == std::array<float, 3>{1, 1, 0});
  std::memcpy(&row, &file[20 + 10 * sizeof row], sizeof row);
  CHECK(row.flags == std::array<float, 3>{0, 1, 0});
  CHECK(row.policy == std::array<std::uint16_t, 32>{static_cast<std::uint16_t>(move.index(5)), UINT16_MAX});
  CHECK(row.reply == std::array<std::uint16_t, 2>{
                         static_cast<std::uint16_t>(game.moves()[11].move.point().index(5)), UINT16_MAX});

  game.undo();
  game.undo();
  const SearchRequest request = make_request(game, game.to_move());
  NetworkInput input;
  encode_input(prepare_start(request.position), {}, request.recent_moves, {}, {}, input);
  CHECK(std::equal(row.planes.begin(), row.planes.end(), input.planes.begin()));
}

TEST_CASE("a game is learnt up to a retaken ko") {
  CHECK(to_record(read_sgf("(;SZ[5]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb];B[dd])").game).moves.size() ==
        1);
}

TEST_CASE("examples come in one order with any number of threads") {
  Corpus corpus;
  for (int seed = 0; seed < 100; ++seed) corpus.training.push_back(to_record(test::game_after(3, 4, seed)));
  CHECK(export_all(corpus, 1) == export_all(corpus, 3));
}

}  // namespace
}  // namespace hayago::train
