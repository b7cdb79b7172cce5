#include "engine/life/solver/groups.hpp"

#include <algorithm>

#include "engine/go/notation.hpp"

namespace hayago::solve {
namespace {

// A guess adds this share of the board to each group's room, lest a few stones inside an eye pass for the
// problem.
constexpr double kRoomAllowance = 1.0 / 6;

Area nearer_points(const Layout& layout, Color color) {
  Area own = layout.stones(color);
  Area other = layout.stones(opponent(color));
  for (Area free = layout.empty();;) {
    const Area own_step = layout.grow(own) & free;
    const Area other_step = layout.grow(other) & free;
    if ((own_step | other_step).none()) return own & ~other & layout.empty();
    own |= own_step;
    other |= other_step;
    free &= ~(own | other);
  }
}

}  // namespace

std::vector<Group> find_groups(const Layout& layout) {
  std::vector<Group> groups;
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    const Area& stones = layout.stones(color);
    const Area nearer = nearer_points(layout, color);
    for (const Area& part : layout.parts(stones | layout.liberties(stones))) {
      groups.push_back({color, part & stones, size_of(layout.spread(part & stones, nearer) & nearer)});
    }
  }
  return groups;
}

Group choose_group(const Board& board, std::span<const Point> marks) {
  const Layout layout(board);
  const std::vector<Group> groups = find_groups(layout);
  if (groups.empty()) throw ProblemError("the board is empty");
  if (marks.empty()) {
    return std::ranges::max(groups, {}, [&](const Group& group) {
      return size_of(group.stones) / (group.room + kRoomAllowance * board.point_count());
    });
  }
  Area marked;
  for (const Point mark : marks) {
    if (!board.at(mark)) throw ProblemError("there is no stone at " + format_point(mark));
    if (board.at(mark) != board.at(marks.front())) {
      throw ProblemError("stones of both colours are marked: " + format_point(marks.front()) + " and " +
                         format_point(mark));
    }
    marked |= area_of(mark);
  }
  Group group = *std::ranges::find_if(groups, [&](const Group& each) { return meet(each.stones, marked); });
  if (marked.count() > 1) group.stones = layout.spread(marked, layout.stones(group.color));
  return group;
}

}  // namespace hayago::solve
