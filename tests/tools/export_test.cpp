// The file of examples that the network learns from.
#include "tools/train/export.hpp"

#include <doctest/doctest.h>

#include <cstring>

#include "engine/play/request.hpp"
#include "tests/kernels/support.hpp"

namespace hayago::train {
namespace {

std::string export_all(const Corpus& corpus, int threads) {
  std::string file;
  export_examples(corpus, threads, [&](std::string_view piece) { file += piece; });
  return file;
}

TEST_CASE("an example holds what the search would show the network, and the moves that followed") {
  Game game = test::game_after(5, 12, 1);
  const Point move = game.moves()[10].move.point();
  const Point reply = game.moves()[11].move.point();
  Game large(7);
  large.play(Color::kBlack, Move::pass());
  large.play(Color::kWhite, Move(Point{6, 6}));
  const std::string file = export_all({.training = {to_record(game)}, .held_out = {to_record(large)}}, 1);

  constexpr std::size_t kHeaderWords = 5;
  constexpr std::size_t kExampleWords = 4 + 7 * 7;
  std::vector<std::uint32_t> words(kHeaderWords + 13 * kExampleWords);
  REQUIRE(file.size() == 4 * words.size());
  std::memcpy(words.data(), file.data(), file.size());
  const auto part = [&](std::size_t first, std::size_t count) {
    const auto span = std::span(words).subspan(first, count);
    return std::vector(span.begin(), span.end());
  };
  CHECK(file.starts_with("HAYAGOEX"));
  CHECK(part(2, 3) == std::vector<std::uint32_t>{1, 7, 0xf8000000});
  CHECK(part(kHeaderWords + 12 * kExampleWords, 4) == std::vector<std::uint32_t>{7, 1, 48, ~0U});

  game.undo();
  game.undo();
  const SearchRequest request = make_request(game, game.to_move());
  NetworkInput input;
  encode_input(prepare_start(request.position), {}, request.recent_moves, {}, {}, input);
  std::vector<std::uint32_t> expected{5, 0, static_cast<std::uint32_t>(move.index(7)),
                                      static_cast<std::uint32_t>(reply.index(7))};
  for (const Point point : large.board().points())
    expected.push_back(game.board().contains(point) ? input.planes[point.index(5)] : 0);
  CHECK(part(kHeaderWords + 10 * kExampleWords, kExampleWords) == expected);
}

TEST_CASE("examples come in one order with any number of threads") {
  Corpus corpus;
  for (int seed = 0; seed < 100; ++seed) corpus.training.push_back(to_record(test::game_after(3, 4, seed)));
  CHECK(export_all(corpus, 1) == export_all(corpus, 3));
}

}  // namespace
}  // namespace hayago::train
