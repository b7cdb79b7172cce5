// The portable instances, and the choice between them and AVX2.
#include "kernels/cpu/play_leaf.hpp"

namespace hayago {

const cpu::Routines& cpu::portable_routines(BoardSize size) {
#ifdef HAYAGO_HAS_AVX2_ROUTINES
  return smallest_instance<4, 7>(size);  // Few processors need these, and each instance is slow to compile.
#else
  return smallest_instance<4, 4, 7>(size);
#endif
}

const cpu::Routines& cpu::routines(BoardSize size) {
#ifdef HAYAGO_HAS_AVX2_ROUTINES
  static const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  if (avx2) return avx2_routines(size);
#endif
  return portable_routines(size);
}

Start prepare_start(const Position& position) { return cpu::routines(position.size).prepare(position); }

Start start_after(const Start& start, std::span<const Move> path) {
  return cpu::routines(start.position.size).start_after(start, path);
}

void list_moves(const Start& start, std::span<const Move> path, MoveList& move_list) {
  cpu::routines(start.position.size).list_moves(start, path, move_list);
}

void find_odds(std::span<const float> logits, const PointSet& moves, BoardSize size, float temperature,
               Odds& odds) {
  cpu::routines(size).find_odds(logits, moves, size, temperature, odds);
}

int find_likeliest(const Odds& odds, std::span<std::uint16_t> places) {
  return cpu::routines(kMaxBoardSize).find_likeliest(odds, places);
}

}  // namespace hayago
