#include "tools/review/index.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/json.hpp"
#include "engine/go/notation.hpp"
#include "tools/viewer/page.hpp"

namespace hayago {

extern const char kReviewStyle[];
extern const char kIndexScript[];

namespace review {
namespace {

constexpr std::size_t kProblemsOfPlayer = 3;  // In each game.
constexpr const char* kIndexMark = "<!-- index of reviews -->";

SgfTree make_problem(const Review& review, const Verdict& move, const std::string& name) {
  const Color color = move.played.color;
  const BoardSize size = move.board.size();
  Game game(size, review.record.game.komi(), review.record.game.rules());
  game.set_up(move.board, color);
  GameInfo info = review.record.info;
  info.result = "";
  info.comment =
      fmt::format("{} to play: {}, move {}.", color == Color::kBlack ? "Black" : "White", name, move.number);
  SgfTree tree = record_game(game, info);
  const SgfTree::Node right =
      add_line(tree, SgfTree::kRoot, color, review.positions[move.position].best().line, size);
  tree.set_text(right, "TE", "1");
  tree.add_comment(right, "Correct: Hayago's choice.");
  const SgfTree::Node wrong = tree.add_move(SgfTree::kRoot, move.played, size);
  tree.add_comment(wrong, "Wrong: the game's move.");
  annotate_mistake(tree, wrong, review, move);
  add_line(tree, wrong, opponent(color), review.punishment(move), size);
  return tree;
}

}  // namespace

void Index::add(const Review& review, const std::filesystem::path& page) {
  namespace fs = std::filesystem;
  Json json = Json::parse(format_review(review));
  json.erase("positions");
  std::erase_if(json["moves"].get_ref<Json::array_t&>(),
                [](const Json& move) { return move["fight"].is_null(); });
  json["page"] = fs::relative(fs::absolute(page), fs::absolute(folder_)).generic_string();
  games_ += (games_.empty() ? "" : ",") + format_json(json);
  for (const Color color : review.sides()) {
    std::size_t count = 0;
    for (const Verdict& move : review.worst_moves(color)) {
      if (move.is_mistake() && count++ < kProblemsOfPlayer)
        problems_.push_back(make_problem(review, move, page.stem().stem().string()));
    }
  }
}

std::filesystem::path Index::write() const {
  if (games_.empty()) return {};
  const std::filesystem::path page = folder_ / "review-index.html";
  const std::string data = fmt::format(R"({{"problems":{},"games":[{}]}})", problems_.size(), games_);
  const auto is_index = [](std::string_view text) { return text.find(kIndexMark) != std::string_view::npos; };
  Draft(page, {"an index of reviews", is_index, kMaxSgfMib << 20})
      .publish(write_page({"Reviews", kReviewStyle, kIndexMark + json_element("index", data), kIndexScript}));
  Draft(folder_ / kProblemsFile, sealed_kind("an unedited set of problems")).publish(seal(problems_));
  return page;
}

}  // namespace review
}  // namespace hayago
