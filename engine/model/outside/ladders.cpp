#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>
#include <vector>

#include "engine/model/outside/planes.hpp"

namespace hayago::outside {
namespace {

// Plays each ladder out on one board, and takes the moves back. The chaser only gives atari, and the runner
// only extends or captures a neighbour. A ko that the chaser has just taken counts as an escape.
//
// A place on the board is a Move's code, so that 0 is none.
class LadderBoard {
 public:
  explicit LadderBoard(const Position& position) : most_depth_(position.size.points() * 3 / 2) {
    for (int row = 0; row < position.size.height; ++row)
      std::fill_n(&contents_[place_of(Move({row, 0}))], position.size.width, kEmpty);
    position.black.for_each([&](Point point) { contents_[place_of(Move(point))] = kBlack; });
    position.white.for_each([&](Point point) { contents_[place_of(Move(point))] = kWhite; });
  }

  // Reads the chain of a stone that has one or two liberties, and adds the chain to `done`.
  void read(Point stone, const Position& position, PointSet& done, Ladders& ladders) {
    runner_ = place_of(Move(stone));
    const Liberties liberties = trace(runner_, kEnough);
    for (const int place : traced()) done.insert(point_of(place));
    bool is_caught = liberties.count == 1 && fails_in_time(liberties.places[0], {});
    for (int i = 0; liberties.count == 2 && i < 2; ++i) {
      const int atari = liberties.places[i];
      const int exit = liberties.places[1 - i];
      if (atari == place_of(position.ko) || !blocks(atari, exit)) continue;
      if (!after(atari, chaser(), [&](Taken taken) { return fails_in_time(exit, taken); })) continue;
      is_caught = true;
      if (position.stone_at(stone) != position.to_move) ladders.starts.insert(point_of(atari));
    }
    if (!is_caught) return;
    trace(runner_, kEnough);
    for (const int place : traced()) ladders.caught.insert(point_of(place));
  }

 private:
  enum Content : std::uint8_t { kBorder, kEmpty, kBlack, kWhite };

  static constexpr int kPitch = 32;
  static constexpr int kPlaces = kPitch * (kMaxBoardSize + 2);
  static constexpr std::array kSides{-kPitch, -1, 1, kPitch};
  static constexpr int kEnough = 3;          // Liberties that end a ladder.
  static constexpr int kMostMoves = 25'000;  // A ladder that takes more to read counts as an escape.

  struct Liberties {
    int count = 0;
    std::array<int, kEnough> places{};
  };

  struct Taken {
    bool any = false;
    int ko = 0;
  };

  static int place_of(Move move) { return std::bit_cast<std::uint16_t>(move); }
  static Point point_of(int place) { return Move::from_code(place).point(); }
  static Content other(Content color) { return color == kBlack ? kWhite : kBlack; }
  Content runner() const { return contents_[runner_]; }
  Content chaser() const { return other(runner()); }

  int count_beside(int place, Content content) const {
    int count = 0;
    for (const int side : kSides) count += contents_[place + side] == content;
    return count;
  }

  // Stops at `most` liberties. If it finds fewer, `traced` is the whole chain.
  Liberties trace(int stone, int most) {
    const Content color = contents_[stone];
    const std::uint32_t turn = seen_[stone] = ++traces_;
    Liberties liberties;
    int count = 1;
    chain_[0] = stone;
    for (int next = 0; next < count; ++next) {
      const int from = chain_[next];
      for (const int side : kSides) {
        const int place = from + side;
        const bool is_new = std::exchange(seen_[place], turn) != turn;
        chain_[count] = place;
        count += is_new & (contents_[place] == color);
        liberties.places[liberties.count] = place;
        liberties.count += is_new & (contents_[place] == kEmpty);
        if (liberties.count == most) return liberties;
      }
    }
    chain_size_ = count;
    return liberties;
  }
  std::span<const std::uint16_t> traced() const { return std::span(chain_).first(chain_size_); }

  bool has_liberty(int stone) { return count_beside(stone, kEmpty) > 0 || trace(stone, 1).count > 0; }

  // After an extension that takes nothing and joins nothing, a long runner need not be traced.
  Liberties liberties_after(int extension, Taken taken) {
    if (taken.any || count_beside(extension, runner()) > 1) return trace(runner_, kEnough);
    Liberties liberties;
    for (const int side : kSides) {
      if (contents_[extension + side] == kEmpty) liberties.places[liberties.count++] = extension + side;
    }
    return liberties;
  }

  // Calls `judge(taken)` with the move on the board. A suicide is false.
  template <class Judge>
  bool after(int move, Content color, Judge judge) {
    const std::size_t before = captured_.size();
    contents_[move] = color;
    for (const int side : kSides) {
      if (contents_[move + side] != other(color) || has_liberty(move + side)) continue;
      for (const int stone : traced()) contents_[captured_.emplace_back(stone)] = kEmpty;
    }
    Taken taken{captured_.size() > before};
    if (captured_.size() == before + 1 && count_beside(move, color) == 0 && count_beside(move, kEmpty) == 1)
      taken.ko = captured_.back();
    --moves_left_;
    ++depth_;
    const bool verdict = has_liberty(move) && judge(taken);
    --depth_;
    for (; captured_.size() > before; captured_.pop_back()) contents_[captured_.back()] = other(color);
    contents_[move] = kEmpty;
    return verdict;
  }

  // Whether an atari may keep the runner from simply stepping out at its other liberty.
  bool blocks(int atari, int exit) const {
    const int distance = std::abs(atari - exit);
    return count_beside(exit, kEmpty) - (distance == 1 || distance == kPitch) < kEnough;
  }

  // Where the runner, with fewer than enough liberties, can take a neighbour.
  std::vector<int> find_captures() {
    trace(runner_, kEnough);
    const Content foe = chaser();
    std::array<std::uint16_t, kMaxPoints + 1> neighbors;
    std::size_t count = 0;
    const std::uint32_t turn = ++traces_;
    for (const int stone : traced()) {
      for (const int side : kSides) {
        neighbors[count] = stone + side;
        const bool is_new = std::exchange(seen_[stone + side], turn) != turn;
        count += is_new & (contents_[stone + side] == foe);
      }
    }
    std::vector<int> captures;
    for (const int neighbor : std::span(neighbors).first(count)) {
      if (count_beside(neighbor, kEmpty) > 1) continue;
      const Liberties prey = trace(neighbor, 2);
      if (prey.count == 1 && std::ranges::count(captures, prey.places[0]) == 0)
        captures.push_back(prey.places[0]);
    }
    return captures;
  }

  // The first atari may take a ko.
  bool fails_in_time(int exit, Taken taken) {
    moves_left_ = kMostMoves;
    return !escapes(exit, taken) && moves_left_ > 0;
  }

  // With the runner to move. `exit` is its one liberty, unless the atari has taken stones beside it.
  bool escapes(int exit, Taken by_atari) {
    if (moves_left_ <= 0 || (by_atari.any && trace(runner_, 2).count == 2)) return true;
    const auto saves = [&](int move) {
      return after(move, runner(),
                   [&](Taken taken) { return !catches(liberties_after(move, taken), taken.ko); });
    };
    if (count_beside(exit, kEmpty) >= kEnough || saves(exit)) return true;
    return std::ranges::any_of(find_captures(), [&](int move) { return move != exit && saves(move); });
  }

  // With the chaser to move. A runner who goes round in circles is caught.
  bool catches(Liberties liberties, int ko) {
    if (liberties.count != 2 || depth_ >= most_depth_) return liberties.count < kEnough;
    const auto [one, two, unused] = liberties.places;
    if (is_ko_mouth(one) && is_ko_mouth(two) && find_captures().empty()) return true;
    const auto works = [&](int atari, int exit) {
      return atari != ko && blocks(atari, exit) &&
             after(atari, chaser(), [&](Taken taken) { return taken.ko == 0 && !escapes(exit, taken); });
    };
    return works(one, two) || works(two, one);
  }

  // Whether the chaser takes a ko on this liberty, and the runner gains nothing by filling it. With two of
  // them the runner is dead in double ko.
  bool is_ko_mouth(int mouth) {
    if (count_beside(mouth, kEmpty) + count_beside(mouth, chaser()) > 0) return false;
    int stones_in_atari = 0;
    for (const int side : kSides) {
      if (contents_[mouth + side] == runner() && trace(mouth + side, 2).count == 1)
        stones_in_atari += chain_size_;
    }
    return stones_in_atari == 1 &&
           !after(mouth, runner(), [&](Taken /*taken*/) { return trace(mouth, kEnough).count == kEnough; });
  }

  std::array<Content, kPlaces> contents_{};
  std::array<std::uint32_t, kPlaces> seen_{};  // The last trace that came by.
  std::uint32_t traces_ = 0;
  std::array<std::uint16_t, kMaxPoints + 1> chain_;
  int chain_size_ = 0;
  std::vector<int> captured_;

  int runner_ = 0;  // One of its stones.
  int moves_left_ = 0;
  int depth_ = 0;
  int most_depth_;
};

}  // namespace

Ladders read_ladders(const Start& start) {
  LadderBoard board(start.position);
  Ladders ladders;
  PointSet done;
  start.weak.for_each([&](Point stone) {
    if (!done.contains(stone)) board.read(stone, start.position, done, ladders);
  });
  return ladders;
}

}  // namespace hayago::outside
