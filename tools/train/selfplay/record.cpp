#include "tools/train/selfplay/record.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>
#include <utility>

#include "engine/base/json.hpp"
#include "engine/go/game.hpp"
#include "engine/go/notation.hpp"

namespace hayago::selfplay {
namespace {

constexpr int kPlainVersion = 1;
constexpr int kHastyVersion = 2;  // A reader of the first would take such a game for a searched one.

constexpr double kHorizon = 0.08;  // In moves for each point of the board.
// The searches share the network's blind spots, so the outcome keeps this much of every target.
constexpr double kOutcomeShare = 0.3;

// A search's ownership is a character for each point, from '0' to 'X', which JSON need not escape.
constexpr char kNobody = 'D';
constexpr float kOwnerSteps = 20;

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
  if (ply.weight != 1) json["weight"] = rounded(ply.weight, 100);
  std::string owners;
  for (const float owner : ply.ownership)
    owners += static_cast<char>(kNobody + std::lround(kOwnerSteps * std::clamp(owner, -1.0F, 1.0F)));
  if (!owners.empty()) json["ownership"] = std::move(owners);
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

OwnershipMap read_owners(const JsonField& json, BoardSize size) {
  OwnershipMap owners;
  for (const char code : json.text()) owners.push_back(static_cast<float>(code - kNobody) / kOwnerSteps);
  if (std::ssize(owners) != size.points() ||
      std::ranges::any_of(owners, [](float owner) { return std::abs(owner) > 1; }))
    json.refuse("a character from 0 to X for each point");
  return owners;
}

Ply read_ply(const JsonField& json, BoardSize size) {
  Ply ply{read_move(json["move"], json["move"].text(), size), !json["example"] || json["example"].flag()};
  if (json["value"]) ply.value = read_estimate(json["value"]);
  if (json["ownership"]) ply.ownership = read_owners(json["ownership"], size);
  if (json["weight"]) ply.weight = static_cast<float>(json["weight"].number(0, kMaxWeight));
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

}  // namespace

void Record::end_with(OwnershipMap final_ownership) {
  ownership = std::move(final_ownership);
  outcome =
      outcome_of(std::round(std::reduce(ownership.begin(), ownership.end(), 0.0)) - terms.komi, terms.komi);
}

Estimate outcome_of(double black_lead, double komi) {
  return {black_lead == 0 ? 0.5 : static_cast<double>(black_lead > 0), black_lead + komi};
}

std::string format_record(const Record& record) {
  const BoardSize size = record.start.size;
  Json json{{"version", record.is_hasty ? kHastyVersion : kPlainVersion},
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
  if (record.is_hasty) json["hasty"] = true;
  for (const Ply& ply : record.plies) json["moves"].push_back(to_json(ply));
  Json& ownership = json["ownership"];
  for (const float owner : record.ownership) ownership.push_back(std::lround(100 * owner));
  return format_json(json) + '\n';
}

Record parse_record(std::string_view line) {
  const JsonField json = JsonField::parse(line);
  if (json["version"].integer(kPlainVersion) > kHastyVersion)
    throw std::runtime_error(
        fmt::format("its format is later than version {}, which this Hayago reads", kHastyVersion));
  Record record{.start = read_start(json),
                .terms = {static_cast<float>(json["area_komi"].number(-kMaxKomi, kMaxKomi)),
                          json["counts_territory"].flag(), json["passes_are_final"].flag()},
                .outcome = read_estimate(json["outcome"]),
                .is_held_out = json["held_out"].flag(),
                .is_hasty = json["hasty"] && json["hasty"].flag()};
  const BoardSize size = record.start.size;
  for (const JsonField& ply : json["moves"].items()) record.plies.push_back(read_ply(ply, size));
  for (const JsonField& owner : json["ownership"].items(size.points()))
    record.ownership.push_back(static_cast<float>(owner.number(-100, 100)) / 100);
  return record;
}

std::vector<ValueTarget> value_targets(const Record& record) {
  const auto blend = [](Estimate from, Estimate to, double share) {
    return Estimate{std::lerp(from.win_rate, to.win_rate, share),
                    std::lerp(from.area_lead, to.area_lead, share)};
  };
  const auto blend_maps = [](OwnershipMap from, const OwnershipMap& to, double share) {
    for (std::size_t i = 0; i < from.size(); ++i) from[i] += static_cast<float>(share) * (to[i] - from[i]);
    return from;
  };
  const double fading = 1 / (1 + kHorizon * record.start.size.points());
  ValueTarget ahead{record.outcome, record.ownership};
  std::vector<ValueTarget> targets(record.plies.size() + 1, ahead);
  int searches = 0;  // That the next ownership stands for.
  for (std::size_t i = record.plies.size(); i-- > 0;) {
    const Ply& ply = record.plies[i];
    if (ply.value) ahead.value = blend(ahead.value, *ply.value, fading);
    if (ply.value || record.is_hasty) ++searches;
    if (!ply.ownership.empty())
      ahead.ownership =
          blend_maps(ahead.ownership, ply.ownership, 1 - std::pow(1 - fading, std::exchange(searches, 0)));
    targets[i] = {blend(ahead.value, record.outcome, kOutcomeShare),
                  blend_maps(ahead.ownership, record.ownership, kOutcomeShare)};
  }
  return targets;
}

}  // namespace hayago::selfplay
