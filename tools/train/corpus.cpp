#include "tools/train/corpus.hpp"

#include "tools/train/selfplay/examples.hpp"
#include "tools/train/selfplay/openings.hpp"

namespace hayago::train {

Record to_record(const Game& game) {
  Record record{.start = game.start_board().position(game.start_color())};
  Color to_move = game.start_color();
  Board board = game.start_board();
  for (const PlayedMove& played : game.moves()) {
    if (played.color != to_move) board.play(to_move, record.moves.emplace_back(Move::pass()));
    // Playouts cannot follow a suicide or a retaken ko, but the moves before one are worth learning.
    if (board.check(played.color, played.move) != Legality::kLegal) break;
    board.play(played.color, played.move);
    record.moves.push_back(played.move);
    to_move = opponent(played.color);
  }
  return record;
}

Corpus read_corpus(const std::vector<std::string>& files, const std::function<void(std::string_view)>& warn) {
  Corpus corpus;
  std::size_t games = 0;
  const auto keep = [&](const SgfGame& sgf) {
    (++games % kHeldOutEvery == 0 ? corpus.held_out : corpus.training).push_back(to_record(sgf.game));
  };
  corpus.skipped = selfplay::read_games(files, {}, keep, warn);
  return corpus;
}

std::uint64_t export_corpus(const Corpus& corpus, int threads,
                            const std::function<void(std::string_view)>& write) {
  selfplay::ExampleWriter writer({.threads = threads}, write, {});
  for (const bool held_out : {false, true}) {
    for (const Record& record : held_out ? corpus.held_out : corpus.training) {
      selfplay::Record game{.start = record.start, .is_held_out = held_out};
      for (const Move move : record.moves)
        game.plies.push_back({.move = move, .is_example = !move.is_pass(), .policy = {{move, 1}}});
      writer.add([game = std::move(game)] { return game; });
    }
  }
  return writer.finish();
}

}  // namespace hayago::train
