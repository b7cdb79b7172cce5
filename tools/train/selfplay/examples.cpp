#include "tools/train/selfplay/examples.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>

#include "engine/base/words.hpp"
#include "engine/go/board.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/weights/weights_file.hpp"

namespace hayago::selfplay {
namespace {

static_assert(std::endian::native == std::endian::little, "examples are written as they lie in memory");

constexpr std::string_view kMagic = "HAYAGOEX";
constexpr std::uint32_t kExamplesVersion = 3;
constexpr std::size_t kGamesPerTask = 64;
constexpr float kHasty = 2;

// For the player to move. The ownership and the planes follow it.
struct Labels {
  struct Share {
    std::uint16_t point;  // Point::index, or one past the last point for a pass.
    std::uint16_t share;  // Of 65,535.
  };

  float is_held_out;
  float has_policy;
  float has_value;  // kHasty for an ownership alone.
  float komi;
  float area_lead;
  float win_rate;
  std::array<float, NetworkInput::kScalars> scalars;
  std::array<Share, kMaxPolicyMoves> policy;
  Share reply;  // The opponent's next move, with no share if there is none to learn.
  float weight;
};

void append_example(const Record& record, const Ply& ply, const Ply& next, const ValueTarget& target,
                    Color mover, const NetworkInput& input, std::string& rows) {
  const BoardSize size = record.start.size;
  const int points = size.points();
  const float sign = mover == Color::kBlack ? 1 : -1;
  Labels labels{.is_held_out = record.is_held_out ? 1.0F : 0.0F,
                .has_policy = ply.policy.empty() ? 0.0F : 1.0F,
                .has_value = record.is_hasty ? kHasty : static_cast<float>(!record.ownership.empty()),
                .komi = record.terms.komi_against(mover),
                .area_lead = sign * static_cast<float>(target.value.area_lead),
                .win_rate = 0.5F + sign * static_cast<float>(target.value.win_rate - 0.5),
                .scalars = input.scalars,
                .weight = ply.weight};
  const auto pack = [&](MovePrior move) {
    return Labels::Share{
        static_cast<std::uint16_t>(move.move.is_pass() ? points : move.move.point().index(size)),
        static_cast<std::uint16_t>(std::lround(move.prior * UINT16_MAX))};
  };
  std::ranges::transform(ply.policy, labels.policy.begin(), pack);
  if (!next.policy.empty()) labels.reply = pack({next.move, 1});
  rows.append(reinterpret_cast<const char*>(&labels), sizeof labels);
  for (const float owner : target.ownership)
    rows += static_cast<char>(static_cast<std::int8_t>(sign * owner * INT8_MAX));
  rows.append(points - record.ownership.size() + (-points & 3), '\0');
  rows.append(reinterpret_cast<const char*>(input.planes.data()), points * sizeof(std::uint32_t));
}

void check_moves(const Record& record) {
  Board board(record.start.size);
  for (const Point point : board.points()) board.set(point, record.start.stone_at(point));
  Color mover = record.start.to_move;
  for (const Ply& ply : record.plies) play_checked(board, std::exchange(mover, opponent(mover)), ply.move);
}

// Returns the number of examples.
std::uint32_t append_game(const Record& record, double share, std::mt19937_64& random, std::string& rows) {
  std::uint32_t count = 0;
  const std::vector<ValueTarget> targets = value_targets(record);
  const Ply end{.is_example =
                    !record.ownership.empty() && !record.plies.empty() && record.plies.back().is_example};
  Start start = prepare_start(record.start);
  RecentMoves recent;
  std::vector<Move> path;  // From the start, which moves up to each example.
  NetworkInput input;
  const auto ply_at = [&](std::size_t i) -> const Ply& {
    return i < record.plies.size() ? record.plies[i] : end;
  };
  for (std::size_t i = 0; i <= record.plies.size(); ++i) {
    const Ply& ply = ply_at(i);
    const bool has_searched_policy = ply.value && !ply.policy.empty();
    if (ply.is_example && (has_searched_policy || std::bernoulli_distribution(share)(random))) {
      const Position position = encode_input(start, record.terms, recent, path, {}, input).position;
      append_example(record, ply, ply_at(i + 1), targets[i], position.to_move, input, rows);
      ++count;
      start = prepare_start(position);
      for (const Move move : path) recent.push(move);
      path.clear();
    }
    path.push_back(ply.move);
  }
  return count;
}

}  // namespace

FileKind examples_kind() { return FileKind::starting_with("a file of examples", std::string(kMagic)); }

ExampleWriter::ExampleWriter(const ExportPlan& plan, Sink write, Sink warn)
    : plan_(plan), write_(std::move(write)), warn_(std::move(warn)), seeds_(plan.seed) {
  std::string header(kMagic);
  append_number(header, kExamplesVersion);
  write_(header);
}

void ExampleWriter::add(std::function<Record()> make) {
  waiting_.push_back(std::move(make));
  if (waiting_.size() == kGamesPerTask) start_task();
}

void ExampleWriter::add_file(const std::filesystem::path& games) {
  std::ifstream stream(games);
  std::string line;
  for (int number = 1; std::getline(stream, line); ++number) {
    if (trim(line).empty()) continue;
    add([=] {
      try {
        Record record = parse_record(line);
        check_moves(record);
        return record;
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("skipped line {} of {}: {}", number, games.string(), error.what()));
      }
    });
  }
  if (!stream.eof()) throw ReadError(games, std::strerror(errno));
}

std::uint64_t ExampleWriter::flush() {
  start_task();
  while (!tasks_.empty()) write_oldest();
  return examples_;
}

void ExampleWriter::start_task() {
  tasks_.push_back(std::async(std::launch::async,
                              [games = std::exchange(waiting_, {}), share = plan_.share, seed = seeds_()] {
                                Chunks chunks;
                                std::mt19937_64 random(seed);
                                for (const auto& make : games) {
                                  try {
                                    const Record record = make();
                                    auto& [count, rows] = chunks.by_size[record.start.size];
                                    count += append_game(record, share, random, rows);
                                  } catch (const std::runtime_error& error) {
                                    chunks.warnings.emplace_back(error.what());
                                  }
                                }
                                return chunks;
                              }));
  if (std::ssize(tasks_) > plan_.threads) write_oldest();
}

void ExampleWriter::write_oldest() {
  const Chunks chunks = tasks_.front().get();
  tasks_.pop_front();
  std::ranges::for_each(chunks.warnings, warn_);
  for (const auto& [size, chunk] : chunks.by_size) {
    if (chunk.first == 0) continue;
    std::string header;
    append_number(header,
                  static_cast<std::uint32_t>(size.width | (size.is_square() ? 0 : size.height << 16)));
    append_number(header, chunk.first);
    write_(header);
    write_(chunk.second);
    examples_ += chunk.first;
  }
}

RecordMixer::RecordMixer(const std::vector<SourceGame>& sources, double share, std::uint64_t seed)
    : sources_(sources), share_(share), waiting_(sources.size()) {
  std::iota(waiting_.begin(), waiting_.end(), 0);
  std::ranges::shuffle(waiting_, Random(seed));
}

void RecordMixer::top_up(ExampleWriter& writer) {
  const double wanted = static_cast<double>(writer.flush() - mixed_) * share_ / (1 - share_);
  for (; !waiting_.empty() && static_cast<double>(mixed_) < wanted; waiting_.pop_back()) {
    const SourceGame& source = sources_[waiting_.back()];
    mixed_ += source.moves.size();
    writer.add([&source, number = waiting_.back()] { return whole_game(source, number).record(); });
  }
}

}  // namespace hayago::selfplay
