#include "engine/model/outside/planes.hpp"
#include "kernels/cpu/rows.hpp"

namespace hayago::outside {
namespace {

using Points = cpu::Rows<4, 7>;

// The connected parts of `within` that hold any of the seeds.
Points parts_with(Points seeds, Points within) { return flood(seeds & within, within); }

template <class Visit>
void for_each_part(Points left, Visit visit) {
  while (any(left)) {
    const Points part = flood(first_only(left), left);
    left &= ~part;
    visit(part);
  }
}

// Benson's test. A region is vital to a chain if all its `fillable` points are beside it, and a chain lives
// if it has two that only living chains enclose.
Points pass_alive_stones(Points stones, Points rest, Points fillable) {
  Points eyes = rest & ~parts_with(fillable & ~adjacent(stones), rest);
  Points alive = parts_with(adjacent(eyes), stones);
  for (Points dead = stones & ~alive;; alive &= ~dead) {
    eyes &= ~parts_with(adjacent(dead), eyes);
    dead = alive & ~parts_with(adjacent(eyes), alive);
    if (any(dead)) continue;  // Most chains fail this way, which is quicker.
    for_each_part(alive, [&](Points chain) {
      const Points beside = adjacent(chain);
      const Points vital = eyes & ~parts_with(fillable & ~beside, eyes);
      if (!any(vital) || !any(vital & ~flood(first_only(vital), vital))) dead |= chain;
    });
    if (!any(dead)) return alive;
  }
}

// The regions with enemy stones that can never make two eyes there.
Points doomed_regions(Points own, Points foe, Points empty, bool allows_suicide) {
  const Points rest = foe | empty;
  const Points inner = rest & ~adjacent(own);
  Points regions = parts_with(foe, rest) & ~parts_with(inner & adjacent(inner), rest);
  if (!any(own) || !any(regions)) return {};
  const Points alive = pass_alive_stones(own, rest, allows_suicide ? rest : empty);
  regions &= ~parts_with(adjacent(own & ~alive), regions);
  Points doomed;
  for_each_part(regions, [&](Points region) {
    if (count(region & inner) <= 1) doomed |= region;
  });
  return doomed;
}

}  // namespace

Areas find_areas(const Start& start, bool allows_suicide, bool taxes_seki) {
  const Position& position = start.position;
  const std::array stones{Points::load(position.black), Points::load(position.white)};
  const Points empty = Points::board(position.size) & ~(stones[0] | stones[1]);
  const std::array reached{parts_with(adjacent(stones[0]), empty), parts_with(adjacent(stones[1]), empty)};
  const std::array doomed{doomed_regions(stones[0], stones[1], empty, allows_suicide),
                          doomed_regions(stones[1], stones[0], empty, allows_suicide)};
  std::array<Points, 2> owned;
  for (const int own : {0, 1})
    owned[own] = ((stones[own] | (reached[own] & ~reached[1 - own])) & ~doomed[1 - own]) | doomed[own];
  if (!taxes_seki) return {{owned[0].points(), owned[1].points()}};

  Areas areas;
  const Points beside_neutral = adjacent(empty & ~(owned[0] | owned[1]));
  for (const int own : {0, 1}) {
    const Points in_atari = stones[own] & Points::load(start.atari);
    const Points free = owned[own] & ~parts_with(beside_neutral | in_atari, owned[own]);
    for_each_part(free, [&](Points /*group*/) { areas.group_lead += own == 0 ? 1 : -1; });
    areas.owned[own] = (free | (stones[own] & owned[own])).points();
  }
  return areas;
}

}  // namespace hayago::outside
