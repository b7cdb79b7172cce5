#include "engine/life/solver/frame.hpp"

#include <algorithm>
#include <optional>
#include <string>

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

// How far a zone extends.
struct Margin {
  int reach;       // Steps from the defender's stones.
  int edge_reach;  // The same along the first line, where a slide goes further.
  // The attacker's chains bring their liberties into the zone if they have no more than this:
  int touching_liberties;  // those that touch the defender's stones,
  int nearby_liberties;    // and those that touch their liberties.
  int room_to_live;  // The defender's other groups are a refuge with this much room, or else join the fight.
};
// The last is only searched opened: it gives the attacker room to block.
constexpr Margin kMargins[] = {
    {1, 2, 2, 0, 0}, {2, 3, 3, 2, 12}, {2, 3, 4, 3, 80}, {3, 3, 4, 3, 80}, {4, 5, 4, 3, 80}};

constexpr int kWeakLiberties = 2;  // A chain with no more is weak.
constexpr int kLargestPocket = 8;  // A hole in the zone is part of it, up to this many empty points.
constexpr int kSmallestWall = 3;
constexpr int kRunningSteps = 2;  // How far a weak chain of the attacker's may have to run.

Area first_lines(const Layout& layout, BoardSize size, int lines) {
  Area edge;
  for (const Point point : points_of(layout.all())) {
    if (point.line(size) <= lines) {
      edge |= area_of(point);
    }
  }
  return edge;
}

Bits cells_of(const Frame& frame, const Area& area) {
  Bits cells = 0;
  for_each_cell(frame.grid.all(), [&](Cell cell) {
    if (holds(area, frame.move(cell).point())) cells |= bit(cell);
  });
  return cells;
}

class Framer {
 public:
  Framer(const Board& board, const Group& group)
      : layout_(board),
        group_(group),
        attacker_(layout_.stones(opponent(group.color))),
        defender_(layout_.stones(group.color)),
        edge_(first_lines(layout_, board.size(), 1)),
        low_(first_lines(layout_, board.size(), 2)) {
    for (const Area& chain : layout_.parts(defender_)) {
      if (size_of(layout_.liberties(chain)) <= kWeakLiberties) weak_ |= chain;
    }
  }

  // With the widest margin that fits.
  std::optional<Frame> frame() const {
    std::optional<Frame> widest;
    std::vector<Area> zones;
    for (const Margin& margin : kMargins) {
      const Area zone = zone_with(margin) | (zones.empty() ? Area() : zones.back());
      if (&margin != std::end(kMargins) - 1) zones.push_back(zone);
      std::optional<Frame> wider = cut_out(zone | enclosed_chains(zone), zones);
      if (!wider) break;
      if (!widest) wider->doubt = Doubt::kCramped;
      widest = std::move(wider);
    }
    return widest;
  }

  std::optional<Frame> closed(const Area& zone) const {
    std::optional<Frame> frame = cut_out(zone | enclosed_chains(zone), {});
    if (!frame) return frame;
    frame->exits = 0;
    for (const Area& chain : layout_.parts(attacker_)) {
      // Stones inside the zone may be meant as a sacrifice.
      if (size_of(chain) >= kSmallestWall && meet(layout_.grow(chain), ~zone & ~chain))
        frame->walls |= cells_of(*frame, chain);
    }
    return frame;
  }

 private:
  Area zone_with(const Margin& margin) const {
    Area unsettled = weak_;
    for (const Group& other : find_groups(layout_)) {
      if (other.color == group_.color && other.room < margin.room_to_live) unsettled |= other.stones;
    }
    Area stones = group_.stones;
    Area zone = surroundings(stones, margin);
    while (meet(layout_.grow(zone), unsettled & ~stones)) {
      stones |= layout_.spread(layout_.grow(zone) & unsettled, defender_);
      zone = surroundings(stones, margin);
    }
    return with_pockets(zone);
  }

  Area surroundings(const Area& stones, const Margin& margin) const {
    const Area empty = layout_.empty();
    Area zone = layout_.spread(stones, empty, margin.reach);
    zone |= layout_.spread(zone & edge_, empty & edge_, margin.edge_reach - margin.reach);
    const Area touching = layout_.grow(stones);
    const Area nearby = layout_.grow(layout_.spread(stones, empty, 1));
    for (const Area& chain : layout_.parts(attacker_)) {
      if (!meet(chain, nearby)) continue;
      const int liberties = size_of(layout_.liberties(chain));
      const bool touches = meet(chain, touching);
      if (liberties > (touches ? margin.touching_liberties : margin.nearby_liberties)) continue;
      zone |= layout_.spread(
          chain, empty, touches && liberties <= kWeakLiberties ? std::min(kRunningSteps, margin.reach) : 1);
    }
    return zone;
  }

  // The outside is the largest part of the rest, and any other part that is too large for a pocket.
  Area with_pockets(Area zone) const {
    const std::vector<Area> parts = layout_.parts(layout_.all() & ~zone);
    int largest = 0;
    for (const Area& part : parts) largest = std::max(largest, size_of(part));
    for (const Area& part : parts) {
      if (size_of(part) < largest && size_of(part & layout_.empty()) <= kLargestPocket) zone |= part;
    }
    return zone;
  }

  // The attacker's chains with no liberty outside the zone.
  Area enclosed_chains(const Area& zone) const {
    Area enclosed;
    for (const Area& chain : layout_.parts(attacker_)) {
      if (!meet(layout_.liberties(chain), ~zone)) enclosed |= chain;
    }
    return enclosed;
  }

  std::optional<Frame> cut_out(const Area& zone, const std::vector<Area>& narrower) const {
    Point low{kMaxBoardSize, kMaxBoardSize};
    Point high;
    for (const Point point : points_of(layout_.grow(zone))) {
      low = {std::min(low.row, point.row), std::min(low.column, point.column)};
      high = {std::max(high.row, point.row), std::max(high.column, point.column)};
    }
    const int width = high.column - low.column + 1;
    const int height = high.row - low.row + 1;
    if (width * height > kMaxCells) return std::nullopt;

    Frame frame{.grid = Grid(width, height), .origin = low};
    const auto bits = [&](const Area& area) { return cells_of(frame, area); };
    const Area open = layout_.empty() & ~low_ & ~layout_.grow(attacker_);
    const Area outside = layout_.empty() & ~zone;
    frame.attacker = bits(attacker_ | outside);
    frame.defender = bits(defender_);
    frame.group = bits(group_.stones);
    frame.zone = bits(zone);
    frame.exits = bits(zone & layout_.spread(outside & open, open));
    frame.beyond = bits(outside);
    frame.edge = bits(edge_);
    // A filling takes no liberty from the defender, and is all joined to the outside.
    for (const Area& inner : narrower) {
      const Bits spare = bits(zone & layout_.empty() & ~inner & ~layout_.grow(defender_ & zone));
      frame.fillings.push_back(spare &
                               frame.grid.flood(frame.attacker & ~frame.zone, frame.attacker | spare));
    }
    frame.fillings.erase(std::unique(frame.fillings.begin(), frame.fillings.end()), frame.fillings.end());
    return frame;
  }

  Layout layout_;
  Group group_;
  Area attacker_;
  Area defender_;
  Area edge_;
  Area low_;   // Crawling along these lines is no escape.
  Area weak_;  // The defender's chains that are short of liberties.
};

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

Frame Frame::opened(bool fully) const {
  Frame frame = *this;
  frame.defender |= beyond;
  if (fully) frame.attacker &= ~(beyond & (edge | grid.grow(defender & ~zone)));
  frame.exits |= zone & grid.grow(beyond);
  return frame;
}

Move Frame::move(Cell cell) const {
  if (cell == kPass) return Move::pass();
  return Move({origin.row + cell / grid.width(), origin.column + cell % grid.width()});
}

Cell Frame::cell(Move wanted) const {
  Cell found = kPass;
  for_each_cell(zone, [&](Cell each) {
    if (move(each) == wanted) found = each;
  });
  return found;
}

std::optional<Frame> frame_zone(const Board& board, const Group& group, const Area& zone) {
  return Framer(board, group).closed(zone);
}

Frame frame_group(const Board& board, const Group& group) {
  if (std::optional<Frame> frame = Framer(board, group).frame()) return *std::move(frame);
  throw ProblemError("the group is too large: with its surroundings it must fit in a rectangle of " +
                     std::to_string(kMaxCells) +
                     " points. Marking two or more stones asks about their chains alone");
}

}  // namespace hayago::solve
