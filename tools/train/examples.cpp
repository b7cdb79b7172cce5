#include "tools/train/examples.hpp"

#include <fmt/format.h>

#include "engine/go/sgf/sgf.hpp"

namespace hayago::train {
namespace {

constexpr int kMaxWarnings = 20;

}  // namespace

Record to_record(const Game& game) {
  Record record{.start = game.start_board().position(game.start_color())};
  Color to_move = game.start_color();
  Board board = game.start_board();
  for (const PlayedMove& played : game.moves()) {
    if (game.rules().allows_suicide && board.play(played.color, played.move).own > 0) break;
    if (played.color != to_move) record.moves.push_back(Move::pass());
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
  for (const std::string& file : files) {
    const auto skip = [&](const SgfError& error) {
      if (++corpus.skipped > kMaxWarnings) return;
      warn(fmt::format("warning: {}: {}; the game is skipped", file, error.what()));
    };
    try {
      read_sgf_collection(read_sgf_file(file), keep, skip);
    } catch (const SgfError& error) {
      throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
    }
  }
  if (games == 0) throw std::runtime_error("none of the games can be read");
  return corpus;
}

}  // namespace hayago::train
