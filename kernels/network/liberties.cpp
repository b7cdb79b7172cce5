#include "kernels/network/liberties.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace hayago {

LibertyMap::LibertyMap(const Position& position)
    : pitch_(position.size.width + 1), first_(pitch_ + 1), end_((position.size.height + 1) * pitch_) {
  for (int row = 0; row < position.size.height; ++row)
    std::fill_n(&contents_[cell_of({row, 0})], position.size.width, kEmpty);
  std::iota(chain_at_.begin(), chain_at_.begin() + end_ + pitch_, 0);
  std::fill_n(chains_.begin(), end_ + pitch_, Chain{});
  find_chains(position);
  count_liberties();
  foresee_moves(Color::kBlack);
  foresee_moves(Color::kWhite);
}

void LibertyMap::find_chains(const Position& position) {
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    const auto& rows = (color == Color::kBlack ? position.black : position.white).words;
    for (int row = 1; row <= position.size.height; ++row) {
      const std::uint32_t run_starts = rows[row] & ~(rows[row] << 1);
      for (std::uint32_t stones = rows[row]; stones != 0; stones &= stones - 1) {
        const int cell = row * pitch_ + std::countr_zero(stones);
        stones_[stone_count_++] = cell;
        contents_[cell] = content(color);
        chain_at_[cell] = row * pitch_ + std::bit_width(run_starts & (stones ^ (stones - 1))) - 1;
      }
      const std::uint32_t linked = rows[row] & rows[row - 1];
      for (std::uint32_t links = linked & ~(linked << 1); links != 0; links &= links - 1)
        unite(row * pitch_ + std::countr_zero(links), (row - 1) * pitch_ + std::countr_zero(links));
    }
  }
  // Each stone points to an earlier one, which by then points to its chain.
  for (const int cell : stones()) {
    chain_at_[cell] = chain_at_[chain_at_[cell]];
    chains_[chain_at_[cell]].last_stone = cell;
  }
}

void LibertyMap::unite(int one, int other) {
  const auto root = [&](int cell) {
    cell = chain_at_[chain_at_[cell]];
    while (chain_at_[cell] != cell) cell = chain_at_[cell];
    return cell;
  };
  one = root(one);
  other = root(other);
  chain_at_[std::max(one, other)] = std::min(one, other);
}

void LibertyMap::count_liberties() {
  const int pitch = pitch_;
  const int end = end_;
  PerCell<std::uint8_t> is_liberty;
  for (int cell = first_; cell < end; ++cell) {
    const std::uint8_t beside =
        contents_[cell - pitch] | contents_[cell - 1] | contents_[cell + 1] | contents_[cell + pitch];
    is_liberty[cell] = int{contents_[cell] == kEmpty} & int{beside % kEmpty != 0};
  }
  PerCell<Cell> liberties;
  int count = 0;
  for (int cell = first_; cell < end; ++cell) {
    liberties[count] = cell;
    count += is_liberty[cell];
  }
  for (int i = 0; i < count; ++i) {
    for (const int neighbor : around(liberties[i])) {
      Chain& chain = chains_[chain_at_[neighbor]];
      chain.liberties[std::min<int>(chain.liberty_count, kMany - 1)] = liberties[i];
      chain.liberty_count += std::exchange(chain.last_liberty, liberties[i]) != liberties[i];
    }
  }
  for (const int cell : stones()) {
    const Color color = contents_[cell] == kBlack ? Color::kBlack : Color::kWhite;
    of_stones_[index(color)][cell] = std::min<int>(chains_[chain_at_[cell]].liberty_count, kMany);
  }
}

// A move has at least the other liberties of its roomiest neighbour, and those of its own that no friend
// touches. Only where it may have more, and that would matter, does it need a closer look.
void LibertyMap::foresee_moves(Color color) {
  constexpr std::uint8_t kUnknown = 0xff;
  const int pitch = pitch_;
  const int end = end_;
  const std::uint8_t* __restrict own = of_stones_[index(color)].data();
  const std::uint8_t* __restrict other = of_stones_[index(opponent(color))].data();
  const std::uint8_t* __restrict contents = contents_.data();
  PerCell<std::uint8_t> is_untouched{};
  for (int cell = first_; cell < end; ++cell) {
    const std::uint8_t friends = own[cell - pitch] | own[cell - 1] | own[cell + 1] | own[cell + pitch];
    is_untouched[cell] = int{contents[cell] == kEmpty} & int{friends == 0};
  }
  PerCell<std::uint8_t> after;
  for (int cell = first_; cell < end; ++cell) {
    std::uint8_t empty = 0;
    std::uint8_t untouched = 0;
    std::uint8_t friends = 0;
    std::uint8_t most = 1;
    std::uint8_t captures = 0;
    for (const int neighbor : {cell - pitch, cell - 1, cell + 1, cell + pitch}) {
      empty += contents[neighbor] == kEmpty;
      untouched += is_untouched[neighbor];
      friends += own[neighbor] != 0;
      most = std::max(most, own[neighbor]);
      captures |= other[neighbor] == 1;
    }
    const auto least = std::max<std::uint8_t>(empty, most - 1 + untouched);
    const std::uint8_t doubts = captures | (friends > 1) | ((friends > 0) & (untouched != empty));
    const std::uint8_t unless_many = doubts != 0 ? kUnknown : least;
    const std::uint8_t if_empty = least >= kMany - 1 ? kMany - 1 : unless_many;
    after[cell] = contents[cell] == kEmpty ? if_empty : 0;
  }
  PerCell<Cell> unknown;
  int count = 0;
  for (int cell = first_; cell < end; ++cell) {
    unknown[count] = cell;
    count += after[cell] == kUnknown;
  }
  for (int i = 0; i < count; ++i) after[unknown[i]] = count_after(unknown[i], color);
  std::copy(&after[first_], &after[end], &after_moves_[index(color)][first_]);
}

int LibertyMap::count_after(int move, Color color) {
  constexpr int kNoLiberty = 0;
  const Cell turn = ++moves_counted_;
  counted_for_[kNoLiberty] = counted_for_[move] = turn;
  int count = 0;
  const auto add = [&](int cell) { count += std::exchange(counted_for_[cell], turn) != turn; };
  for (const int neighbor : around(move)) {
    const int chain = chain_at_[neighbor];
    add(neighbor * (contents_[neighbor] == kEmpty));
    const Chain& joined = chains_[chain * (contents_[neighbor] == content(color))];
    for (int i = 0; i < kMany - 1; ++i) add(joined.liberties[i]);
    if (of_stones_[index(opponent(color))][neighbor] != 1) continue;
    for (int cell = chain; cell <= chains_[chain].last_stone; ++cell) {
      if (chain_at_[cell] == chain && touches_move(cell, move, color)) add(cell);
    }
  }
  return std::min(count, kMany - 1);
}

// Or a chain that the move joins.
bool LibertyMap::touches_move(int cell, int move, Color color) const {
  return std::ranges::any_of(around(cell), [&](int neighbor) {
    const auto is_its_chain = [&](int beside) { return chain_at_[beside] == chain_at_[neighbor]; };
    return neighbor == move ||
           (contents_[neighbor] == content(color) && std::ranges::any_of(around(move), is_its_chain));
  });
}

}  // namespace hayago
