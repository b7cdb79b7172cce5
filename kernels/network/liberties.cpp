#include "kernels/network/liberties.hpp"

#include <algorithm>
#include <bit>

namespace hayago {

void LibertyMap::Liberties::add(int cell) {
  if (count == kMany) return;
  for (int i = 0; i < count; ++i) {
    if (cells[i] == cell) return;
  }
  cells[count++] = static_cast<std::int16_t>(cell);
}

LibertyMap::LibertyMap(const Position& position) {
  contents_.fill(kBorder);
  const auto for_each_stone = [&](const PointSet& stones, auto visit) {
    for (int row = 1; row <= position.size; ++row) {
      for (std::uint32_t bits = stones.words[row]; bits != 0; bits &= bits - 1)
        visit(row * kPitch + std::countr_zero(bits));
    }
  };
  for (int row = 0; row < position.size; ++row)
    std::fill_n(&contents_[cell_of({row, 0})], position.size, kEmpty);
  for_each_stone(position.black, [&](int cell) { contents_[cell] = kBlack; });
  for_each_stone(position.white, [&](int cell) { contents_[cell] = kWhite; });
  for (const PointSet* stones : {&position.black, &position.white}) {
    for_each_stone(*stones, [&](int cell) {
      if (chain_at_[cell] == 0) follow_chain(cell);
    });
  }
}

void LibertyMap::follow_chain(int cell) {
  const std::int16_t number = ++chain_count_;
  Chain chain{.first_stone = stone_count_, .end_stone = stone_count_};
  const auto join = [&](int stone) {
    chain_at_[stone] = number;
    stones_[chain.end_stone++] = static_cast<std::int16_t>(stone);
  };
  join(cell);
  for (int next = chain.first_stone; next < chain.end_stone; ++next) {
    for (const int side : kSides) {
      const int neighbor = stones_[next] + side;
      if (contents_[neighbor] == kEmpty) chain.liberties.add(neighbor);
      if (contents_[neighbor] == contents_[cell] && chain_at_[neighbor] == 0) join(neighbor);
    }
  }
  stone_count_ = chain.end_stone;
  chains_[number] = chain;
}

int LibertyMap::after_move(Point point, Color color) const {
  const int move = cell_of(point);
  const Content own = color == Color::kBlack ? kBlack : kWhite;
  // The move's own point comes first, so that it is not counted again.
  Liberties liberties{{static_cast<std::int16_t>(move)}, 1};
  for (const int side : kSides) {
    if (contents_[move + side] == kEmpty)
      liberties.cells[liberties.count++] = static_cast<std::int16_t>(move + side);
  }
  for (const int side : kSides) {
    if (liberties.count == kMany) break;
    if (contents_[move + side] > kWhite) continue;
    const Chain& chain = chains_[chain_at_[move + side]];
    if (contents_[move + side] != own) {
      if (chain.liberties.count == 1) add_captured(chain, move, own, liberties);
    } else if (chain.liberties.count == kMany) {
      return kMany - 1;
    } else {
      for (int i = 0; i < chain.liberties.count; ++i) liberties.add(chain.liberties.cells[i]);
    }
  }
  return liberties.count - 1;
}

// Those of its stones that touch the move, or a chain that the move joins.
void LibertyMap::add_captured(const Chain& captured, int move, Content own, Liberties& liberties) const {
  const auto is_joined = [&](int cell) {
    return cell == move || (contents_[cell] == own && std::ranges::any_of(kSides, [&](int side) {
                              return chain_at_[move + side] == chain_at_[cell];
                            }));
  };
  for (int i = captured.first_stone; i < captured.end_stone; ++i) {
    if (std::ranges::any_of(kSides, [&](int side) { return is_joined(stones_[i] + side); }))
      liberties.add(stones_[i]);
  }
}

}  // namespace hayago
