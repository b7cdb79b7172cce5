// Cuts a problem out of its board. Moves are tried in a zone around the group; the rest is filled with the
// attacker's stones, which cannot be captured. That favours the attacker, so its wins are checked in a frame
// that favours the defender.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "engine/life/solver/area.hpp"
#include "engine/life/solver/grid.hpp"

namespace hayago::solve {

// A question that cannot be put to the solver. The message gives the cause.
class ProblemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Chains of one colour with no more than two empty points between them.
struct Group {
  Color color = Color::kBlack;
  Area stones;
  int room = 0;  // The empty points that are nearer to it than to the other colour.
};

std::vector<Group> find_groups(const Layout& layout);

// One stone stands for its whole group, and several for just their chains. With none, this guesses: a large
// group with little room. Throws ProblemError.
Group choose_group(const Board& board, std::span<const Point> marks);

// Why a result in a frame may not hold on the board.
enum class Doubt : std::uint8_t {
  kNone,
  kOpen,     // The defender does better if reaching the end of the zone is enough.
  kCramped,  // The grid had room for the narrowest zone only.
};

struct Frame {
  Grid grid;
  Point origin;  // Of cell 0.
  Bits attacker = 0;
  Bits defender = 0;
  Bits group = 0;
  Bits zone = 0;    // Stones outside it cannot be captured, nor those joined to them.
  Bits exits = 0;   // Points in the open. A group that extends to one with liberties to spare has escaped.
  Bits beyond = 0;  // The empty points outside the zone.
  Bits walls = 0;   // The attacker's stones whose loss is as good as life.
  Bits edge = 0;    // The board's first line.
  // More of the attacker's stones, which narrow the zone for a quicker search. Each set is smaller than the
  // one before.
  std::vector<Bits> fillings;
  Doubt doubt = Doubt::kNone;

  // With the defender's stones too on the points beyond, so that any stone that gets there is safe. If
  // `fully`, the attacker finds no safety there on the first line, or beside the defender's other stones.
  Frame opened(bool fully) const;
  Move move(Cell cell) const;
  Cell cell(Move wanted) const;  // kPass outside the zone.
};

// Throws ProblemError if the group and its surroundings do not fit in a grid.
Frame frame_group(const Board& board, const Group& group);

// With moves in `zone` alone, and no way out. None if it does not fit.
std::optional<Frame> frame_zone(const Board& board, const Group& group, const Area& zone);

}  // namespace hayago::solve
