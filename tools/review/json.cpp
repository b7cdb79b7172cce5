#include "engine/base/json.hpp"

#include <nlohmann/json.hpp>

#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

constexpr int kReviewVersion = 1;
constexpr int kProgressVersion = 1;

std::string letter_of(Color color) { return {color_letter(color)}; }

Json position_json(const Assessment& position) {
  Json choices = Json::array();
  for (const Assessment::Choice& choice : position.choices) {
    Json& json = choices.emplace_back();
    for (const Move move : choice.line) json["line"].push_back(format_move(move));
    json["visits"] = choice.visits;
    json["win_rate"] = choice.win_rate;
    json["lead"] = choice.lead;
  }
  Json tried = Json::object();
  for (const auto& [move, loss] : position.tried) tried[format_move(move)] = loss;
  return {{"win_rate", position.win_rate},
          {"lead", position.lead},
          {"played_lead", position.played_lead ? Json(*position.played_lead) : Json()},
          {"choices", choices},
          {"tried", tried},
          {"ownership", position.ownership}};
}

Assessment parse_position(const JsonField& json, BoardSize size) {
  const auto lead_of = [](const JsonField& lead) { return lead.number(-std::numeric_limits<double>::max()); };
  Assessment position{json["win_rate"].number(0, 1), lead_of(json["lead"])};
  if (json["played_lead"]) position.played_lead = lead_of(json["played_lead"]);
  for (const JsonField& owner : json["ownership"].items(size.points()))
    position.ownership.push_back(owner.number(-1, 1));
  for (const JsonField& stored : json["choices"].items()) {
    Assessment::Choice choice{
        {}, stored["visits"].count(), stored["win_rate"].number(0, 1), lead_of(stored["lead"])};
    for (const JsonField& vertex : stored["line"].items()) {
      const std::optional<Move> move = parse_move(vertex.text(), size);
      if (!move) vertex.refuse("a move");
      choice.line.push_back(*move);
    }
    if (choice.line.empty()) stored["line"].refuse("some moves");
    position.choices.push_back(std::move(choice));
  }
  if (position.choices.empty()) json["choices"].refuse("some moves");
  if (!json["tried"]) return position;
  const Json& tried = json["tried"].json();
  for (const auto& [vertex, loss] : tried.items())
    position.tried.emplace_back(parse_move(vertex, size).value_or(Move::pass()),
                                json["tried"][vertex].number(0));
  return position;
}

Json stones_json(const Board& board) {
  Json json = {{"B", Json::array()}, {"W", Json::array()}};
  for (const Point point : board.points()) {
    if (const std::optional<Color> stone = board.at(point))
      json[letter_of(*stone)].push_back(format_point(point));
  }
  return json;
}

Json move_json(const Review& review, std::size_t turn, const std::string& comment) {
  const Verdict& move = review.moves[turn];
  const Assessment& after = review.positions[move.position + 1];
  Json json = {{"number", move.number},
               {"color", letter_of(move.played.color)},
               {"move", format_move(move.played.move)},
               {"win_rate", after.win_rate},
               {"lead", after.lead},
               {"points_lost", move.points_lost},
               {"best", format_move(move.best)},
               {"grade", kGradeNames[static_cast<int>(move.grade)]},
               {"phase", kPhaseNames[static_cast<int>(move.phase)]},
               {"comment", comment},
               {"note", note_on(move)},
               {"fight", move.fight != 0 ? Json(move.fight) : Json()},
               {"repeat", move.is_repeat}};
  if (move.reason != Reason::kNone) {
    json["reason"] = {{"kind", kReasonNames[static_cast<int>(move.reason)]},
                      {"text", explain(move, after)},
                      {"stones", Json::array()}};
    for (const Point stone : move.stones) json["reason"]["stones"].push_back(format_point(stone));
  }
  if (move.follows_setup) {
    json["setup"] = stones_json(move.board);
    json["before"] = position_json(review.positions[move.position]);
  }
  return json;
}

Json totals_json(const Totals& totals) {
  Json json = {{"moves", totals.moves}, {"points_lost", totals.points_lost}, {"repeats", totals.repeats}};
  for (std::size_t grade = 0; grade < kGradeNames.size(); ++grade)
    json[std::string(kGradeNames[grade])] = totals.grades[grade];
  return json;
}

Json player_json(const Review& review, Color color) {
  const GameInfo& info = review.record.info;
  Json json = {{"name", color == Color::kBlack ? info.black_name : info.white_name},
               {"rank", color == Color::kBlack ? info.black_rank : info.white_rank},
               {"worst_moves", Json::array()},
               {"total", totals_json(review.totals(color))}};
  for (const Verdict& move : review.worst_moves(color)) json["worst_moves"].push_back(move.number);
  for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase)
    json["phases"][std::string(kPhaseNames[phase])] =
        totals_json(review.totals(color, static_cast<Phase>(phase)));
  return json;
}

}  // namespace

std::string format_review(const Review& review, const std::string& source) {
  const Game& game = *runs_of(review.record).front();
  const Assumptions& assumed = review.record.assumed;
  const GameInfo& info = review.record.info;
  const std::vector<std::string> comments = comments_by_turn(review.record);
  Json json = {
      {"version", kReviewVersion},
      {"engine", "Hayago " HAYAGO_VERSION},
      {"source", source},
      {"side", review.side ? Json(letter_of(*review.side)) : Json()},
      {"size", game.size()},
      {"komi", game.komi()},
      {"rules", format_rules(game.rules())},
      {"handicap", game.handicap()},
      {"result", info.result},
      {"date", info.date},
      {"event", info.event},
      {"comment", comments.front()},
      {"assumed",
       {{"komi", assumed.komi}, {"rules", assumed.rules}, {"handicap_stones", assumed.handicap_stones}}},
      {"warnings", review.record.warnings},
      {"setup", stones_json(game.start_board())}};
  for (const Color color : {Color::kBlack, Color::kWhite})
    json["players"][letter_of(color)] = player_json(review, color);
  for (std::size_t turn = 0; turn < review.moves.size(); ++turn)
    json["moves"].push_back(move_json(review, turn, comments[turn + 1]));
  json["positions"].push_back(position_json(review.positions.front()));
  for (const Verdict& move : review.moves)
    json["positions"].push_back(position_json(review.positions[move.position + 1]));
  return format_json(json) + '\n';
}

std::vector<Assessment> parse_review(std::string_view text, BoardSize size) {
  const JsonField json = JsonField::parse(text);
  const std::vector<JsonField> moves = json["moves"].items();
  const std::vector<JsonField> stored = json["positions"].items(moves.size() + 1);
  std::vector<Assessment> positions;
  for (std::size_t turn = 0; turn < stored.size(); ++turn) {
    positions.push_back(parse_position(stored[turn], size));
    if (turn < moves.size() && moves[turn]["before"])
      positions.push_back(parse_position(moves[turn]["before"], size));
  }
  return positions;
}

std::string format_progress(std::string_view key, std::size_t turn, const Assessment& assessment) {
  const Json json = {
      {"version", kProgressVersion}, {"key", key}, {"turn", turn}, {"position", position_json(assessment)}};
  return format_json(json) + '\n';
}

std::vector<std::optional<Assessment>> parse_progress(const std::string& lines, std::string_view key,
                                                      std::size_t count, BoardSize size) {
  std::vector<std::optional<Assessment>> positions(count);
  for (const std::string& line : split(lines, '\n')) {
    try {
      const JsonField json = JsonField::parse(line);
      if (json["version"].integer(1) != kProgressVersion || json["key"].text() != key) continue;
      const std::uint64_t turn = json["turn"].count();
      if (turn < positions.size()) positions[turn] = parse_position(json["position"], size);
    } catch (const JsonError&) {
      continue;
    }
  }
  return positions;
}

}  // namespace hayago::review
