#include "tools/train/selfplay/examples.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>

#include "engine/base/json.hpp"
#include "engine/base/words.hpp"
#include "engine/go/board.hpp"
#include "engine/go/game.hpp"
#include "engine/go/notation.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/weights/weights_file.hpp"
#include "tools/train/selfplay/openings.hpp"

namespace hayago::selfplay {
namespace {

constexpr int kVersion = 1;

// Keeps the lines short.
double rounded(double value, double steps) { return std::round(value * steps) / steps; }

Json to_json(Estimate estimate) {
  return {rounded(estimate.win_rate, 1000), rounded(estimate.area_lead, 100)};
}

Json to_json(const Ply& ply) {
  Json json{{"move", format_move(ply.move)}};
  if (!ply.is_example) json["example"] = false;
  if (ply.value) json["value"] = to_json(*ply.value);
  for (const auto& [move, share] : ply.policy) json["policy"][format_move(move)] = rounded(share, 10'000);
  return json;
}

Json to_json(const PointSet& stones) {
  Json json = Json::array();
  stones.for_each([&](Point point) { json.push_back(format_point(point)); });
  return json;
}

Move read_move(const JsonField& field, const std::string& vertex, BoardSize size) {
  const std::optional<Move> move = parse_move(vertex, size);
  if (!move) field.refuse("a move on the board");
  return *move;
}

Estimate read_estimate(const JsonField& json) {
  const std::vector<JsonField> pair = json.items(2);
  return {pair[0].number(0, 1), pair[1].number(-kMaxKomi, kMaxKomi)};
}

Ply read_ply(const JsonField& json, BoardSize size) {
  Ply ply{read_move(json["move"], json["move"].text(), size), !json["example"] || json["example"].flag()};
  if (json["value"]) ply.value = read_estimate(json["value"]);
  if (!json["policy"]) return ply;
  for (const JsonField& share : json["policy"].members())
    ply.policy.push_back({read_move(share, share.name(), size), static_cast<float>(share.number(0, 1))});
  if (ply.policy.size() > kMaxPolicyMoves) throw std::runtime_error("a policy has too many moves");
  return ply;
}

Position read_start(const JsonField& json) {
  Board board(json["size"].json().get<BoardSize>());
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    for (const JsonField& vertex : json[color_name(color)].items()) {
      if (const Move move = read_move(vertex, vertex.text(), board.size()); !move.is_pass())
        board.set(move.point(), color);
    }
  }
  Game game(board.size());
  game.set_up(board, json["first"].text() == "white" ? Color::kWhite : Color::kBlack);
  return game.position();
}

static_assert(std::endian::native == std::endian::little, "examples are written as they lie in memory");

constexpr std::string_view kMagic = "HAYAGOEX";
constexpr std::uint32_t kExamplesVersion = 2;
constexpr std::size_t kGamesPerTask = 64;

constexpr double kHorizon = 0.08;  // In moves for each point of the board.
constexpr double kOutcomeShare = 0.2;

// For the player to move. The ownership and the planes follow it.
struct Labels {
  struct Share {
    std::uint16_t point;  // Point::index, or one past the last point for a pass.
    std::uint16_t share;  // Of 65,535.
  };

  float is_held_out;
  float has_policy;
  float has_value;
  float komi;
  float area_lead;
  float win_rate;
  std::array<float, NetworkInput::kScalars> scalars;
  std::array<Share, kMaxPolicyMoves> policy;
};

void append_example(const Record& record, const Ply& ply, Estimate target, Color mover,
                    const NetworkInput& input, std::string& rows) {
  const BoardSize size = record.start.size;
  const int points = size.points();
  const float sign = mover == Color::kBlack ? 1 : -1;
  Labels labels{.is_held_out = record.is_held_out ? 1.0F : 0.0F,
                .has_policy = ply.policy.empty() ? 0.0F : 1.0F,
                .has_value = record.ownership.empty() ? 0.0F : 1.0F,
                .komi = record.terms.komi_against(mover),
                .area_lead = sign * static_cast<float>(target.area_lead),
                .win_rate = 0.5F + sign * static_cast<float>(target.win_rate - 0.5),
                .scalars = input.scalars};
  std::ranges::transform(ply.policy, labels.policy.begin(), [&](MovePrior move) {
    return Labels::Share{
        static_cast<std::uint16_t>(move.move.is_pass() ? points : move.move.point().index(size)),
        static_cast<std::uint16_t>(std::lround(move.prior * UINT16_MAX))};
  });
  rows.append(reinterpret_cast<const char*>(&labels), sizeof labels);
  for (const float owner : record.ownership)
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
  const std::vector<Estimate> targets = value_targets(record);
  const Ply end{.is_example =
                    !record.ownership.empty() && !record.plies.empty() && record.plies.back().is_example};
  Start start = prepare_start(record.start);
  RecentMoves recent;
  std::vector<Move> path;  // From the start, which moves up to each example.
  NetworkInput input;
  for (std::size_t i = 0; i <= record.plies.size(); ++i) {
    const Ply& ply = i < record.plies.size() ? record.plies[i] : end;
    const bool has_searched_policy = ply.value && !ply.policy.empty();
    if (ply.is_example && (has_searched_policy || std::bernoulli_distribution(share)(random))) {
      const Position position = encode_input(start, record.terms, recent, path, {}, input).position;
      append_example(record, ply, targets[i], position.to_move, input, rows);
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

std::string format_record(const Record& record) {
  const BoardSize size = record.start.size;
  Json json{{"version", kVersion},
            {"size", size},
            {"area_komi", record.terms.komi},
            {"counts_territory", record.terms.counts_territory},
            {"passes_are_final", record.terms.passes_are_final},
            {"held_out", record.is_held_out},
            {"outcome", to_json(record.outcome)},
            {"black", to_json(record.start.black)},
            {"white", to_json(record.start.white)},
            {"first", color_name(record.start.to_move)},
            {"moves", Json::array()}};
  for (const Ply& ply : record.plies) json["moves"].push_back(to_json(ply));
  Json& ownership = json["ownership"];
  for (const float owner : record.ownership) ownership.push_back(std::lround(100 * owner));
  return format_json(json) + '\n';
}

Record parse_record(std::string_view line) {
  const JsonField json = JsonField::parse(line);
  if (json["version"].integer(1) != kVersion)
    throw std::runtime_error(fmt::format("its format is not version {}, which this Hayago reads", kVersion));
  Record record{.start = read_start(json),
                .terms = {static_cast<float>(json["area_komi"].number(-kMaxKomi, kMaxKomi)),
                          json["counts_territory"].flag(), json["passes_are_final"].flag()},
                .outcome = read_estimate(json["outcome"]),
                .is_held_out = json["held_out"].flag()};
  const BoardSize size = record.start.size;
  for (const JsonField& ply : json["moves"].items()) record.plies.push_back(read_ply(ply, size));
  for (const JsonField& owner : json["ownership"].items(size.points()))
    record.ownership.push_back(static_cast<float>(owner.number(-100, 100)) / 100);
  return record;
}

std::vector<Estimate> value_targets(const Record& record) {
  const auto blend = [](Estimate from, Estimate to, double share) {
    return Estimate{std::lerp(from.win_rate, to.win_rate, share),
                    std::lerp(from.area_lead, to.area_lead, share)};
  };
  const double fading = 1 / (1 + kHorizon * record.start.size.points());
  std::vector<Estimate> targets(record.plies.size() + 1, record.outcome);
  Estimate ahead = record.outcome;
  for (std::size_t i = record.plies.size(); i-- > 0;) {
    if (const std::optional<Estimate>& value = record.plies[i].value) ahead = blend(ahead, *value, fading);
    targets[i] = blend(ahead, record.outcome, kOutcomeShare);
  }
  return targets;
}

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

std::uint64_t ExampleWriter::finish() {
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

}  // namespace hayago::selfplay
