#include "tools/train/selfplay/record.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/go/game.hpp"
#include "engine/go/notation.hpp"

namespace hayago::selfplay {
namespace {

using Json = nlohmann::ordered_json;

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

Json to_json(const PointSet& stones, int size) {
  Json json = Json::array();
  for (const Point point : Board(size).points()) {
    if (stones.contains(point)) json.push_back(format_point(point));
  }
  return json;
}

double read_number(const Json& json, double least, double most) {
  const auto number = json.get<double>();
  if (number < least || number > most) throw std::runtime_error(fmt::format("{} is out of range", number));
  return number;
}

Move read_move(const std::string& vertex, int size) {
  const std::optional<Move> move = parse_move(vertex, size);
  if (!move) throw std::runtime_error(fmt::format("{} is no move on its board", Json(vertex).dump()));
  return *move;
}

Estimate read_estimate(const Json& json) {
  return {read_number(json.at(0), 0, 1), read_number(json.at(1), -kMaxKomi, kMaxKomi)};
}

Ply read_ply(const Json& json, int size) {
  Ply ply{read_move(json.at("move"), size), json.value("example", true)};
  if (json.contains("value")) ply.value = read_estimate(json["value"]);
  if (!json.contains("policy")) return ply;
  for (const auto& [vertex, share] : json["policy"].items())
    ply.policy.push_back({read_move(vertex, size), static_cast<float>(read_number(share, 0, 1))});
  if (ply.policy.size() > kMaxPolicyMoves) throw std::runtime_error("a policy has too many moves");
  return ply;
}

Position read_start(const Json& json) {
  Board board(static_cast<int>(read_number(json.at("size"), kMinBoardSize, kMaxBoardSize)));
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    for (const Json& vertex : json.at(std::string(color_name(color)))) {
      if (const Move move = read_move(vertex, board.size()); !move.is_pass()) board.set(move.point(), color);
    }
  }
  Game game(board.size());
  game.set_up(board, json.at("first") == "white" ? Color::kWhite : Color::kBlack);
  return game.position();
}

}  // namespace

std::string format_record(const Record& record) {
  const int size = record.start.size;
  Json json{{"version", kVersion},
            {"size", size},
            {"area_komi", record.terms.komi},
            {"counts_territory", record.terms.counts_territory},
            {"passes_are_final", record.terms.passes_are_final},
            {"held_out", record.is_held_out},
            {"outcome", to_json(record.outcome)},
            {"black", to_json(record.start.black, size)},
            {"white", to_json(record.start.white, size)},
            {"first", color_name(record.start.to_move)},
            {"moves", Json::array()}};
  for (const Ply& ply : record.plies) json["moves"].push_back(to_json(ply));
  Json& ownership = json["ownership"];
  for (const float owner : record.ownership) ownership.push_back(std::lround(100 * owner));
  return json.dump() + '\n';
}

Record parse_record(std::string_view line) {
  try {
    const Json json = Json::parse(line);
    if (json.at("version") != kVersion)
      throw std::runtime_error(
          fmt::format("its format is not version {}, which this Hayago reads", kVersion));
    Record record{.start = read_start(json),
                  .terms = {static_cast<float>(read_number(json.at("area_komi"), -kMaxKomi, kMaxKomi)),
                            json.at("counts_territory"), json.at("passes_are_final")},
                  .outcome = read_estimate(json.at("outcome")),
                  .is_held_out = json.at("held_out")};
    const int size = record.start.size;
    for (const Json& ply : json.at("moves")) record.plies.push_back(read_ply(ply, size));
    for (const Json& owner : json.at("ownership"))
      record.ownership.push_back(static_cast<float>(read_number(owner, -100, 100)) / 100);
    if (std::ssize(record.ownership) != std::ptrdiff_t{size} * size)
      throw std::runtime_error("its ownership does not fit its board");
    return record;
  } catch (const Json::exception&) {
    throw std::runtime_error("it is not a self-play game");
  }
}

}  // namespace hayago::selfplay
