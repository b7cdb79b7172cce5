#include "tools/train/export.hpp"

#include <bit>
#include <deque>
#include <future>

#include "kernels/network/input.hpp"

namespace hayago::train {
namespace {

static_assert(std::endian::native == std::endian::little, "the words are written as they lie in memory");

using Words = std::vector<std::uint32_t>;

constexpr std::string_view kMagic = "HAYAGOEX";
constexpr std::uint32_t kVersion = 1;
constexpr std::uint32_t kRecentPlanes = ~0U << plane::kRecent;
constexpr int kLabelWords = 4;
constexpr std::uint32_t kNoMove = ~0U;
constexpr std::size_t kGamesPerTask = 32;

// Every board lies in the corner of a canvas as large as the largest.
int canvas_size(const Corpus& corpus) {
  int size = kMinBoardSize;
  for (const auto* records : {&corpus.training, &corpus.held_out}) {
    for (const Record& record : *records) size = std::max(size, record.start.size);
  }
  return size;
}

void append_game(const Record& record, bool held_out, int canvas, Words& words) {
  const int size = record.start.size;
  const auto label = [&](std::size_t i) -> std::uint32_t {
    const bool is_stone = i < record.moves.size() && !record.moves[i].is_pass();
    return is_stone ? record.moves[i].point().index(canvas) : kNoMove;
  };
  Start start = prepare_start(record.start);
  RecentMoves recent;
  NetworkInput input;
  for (std::size_t i = 0; i < record.moves.size(); ++i) {
    if (label(i) != kNoMove) {
      encode_input(start, {}, recent, {}, {}, input);
      words.insert(words.end(),
                   {static_cast<std::uint32_t>(size), held_out ? 1U : 0U, label(i), label(i + 1)});
      auto row = words.insert(words.end(), static_cast<std::size_t>(canvas) * canvas, 0);
      for (int first = 0; first < size * size; first += size, row += canvas)
        std::copy_n(input.planes.begin() + first, size, row);
    }
    start = prepare_start(position_after(start, {&record.moves[i], 1}));
    recent.push(record.moves[i]);
  }
}

Words encode_games(std::span<const Record> records, bool held_out, int canvas) {
  Words words;
  for (const Record& record : records) append_game(record, held_out, canvas, words);
  return words;
}

std::string_view as_text(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

}  // namespace

std::uint64_t export_examples(const Corpus& corpus, int threads,
                              const std::function<void(std::string_view)>& write) {
  const int canvas = canvas_size(corpus);
  write(kMagic);
  write(as_text({kVersion, static_cast<std::uint32_t>(canvas), kRecentPlanes}));

  std::uint64_t examples = 0;
  std::deque<std::future<Words>> tasks;
  const auto write_oldest = [&] {
    const Words words = tasks.front().get();
    tasks.pop_front();
    write(as_text(words));
    examples += words.size() / (kLabelWords + canvas * canvas);
  };
  for (const bool held_out : {false, true}) {
    for (std::span left(held_out ? corpus.held_out : corpus.training); !left.empty();) {
      const std::size_t count = std::min(left.size(), kGamesPerTask);
      tasks.push_back(std::async(std::launch::async, encode_games, left.first(count), held_out, canvas));
      left = left.subspan(count);
      if (std::ssize(tasks) >= threads) write_oldest();
    }
  }
  while (!tasks.empty()) write_oldest();
  return examples;
}

}  // namespace hayago::train
