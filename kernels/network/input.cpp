#include "kernels/network/input.hpp"

#include <cmath>
#include <numbers>

#include "kernels/cpu/routines.hpp"
#include "kernels/network/liberties.hpp"

namespace hayago {
namespace {

std::array<float, NetworkInput::kScalars> describe_game(const Position& position, const GameTerms& terms) {
  constexpr float kKomiScale = 15;
  constexpr float kLargestKomiInput = 3;
  const float komi = terms.komi_against(position.to_move);
  // A full board's score has the parity of its points, so only every other point of komi changes a result.
  const float parity =
      std::sin(std::numbers::pi_v<float> * (komi - static_cast<float>(position.size.points() % 2)));
  const auto flag = [](bool value) { return value ? 1.0F : 0.0F; };
  return {std::clamp(komi / kKomiScale, -kLargestKomiInput, kLargestKomiInput),
          parity,
          flag(position.to_move == Color::kWhite),
          flag(terms.counts_territory),
          flag(terms.passes_are_final),
          flag(position.passes > 0),
          flag(position.passes > 1),
          size_feature(position.size)};
}

}  // namespace

EncodedPosition encode_input(const Start& start, const GameTerms& terms, RecentMoves recent,
                             std::span<const Move> path, Symmetry symmetry, NetworkInput& input) {
  if (!path.empty()) {
    for (const Move move : path) recent.push(move);
    return encode_input(start_after(start, path), terms, recent, {}, symmetry, input);
  }
  const Position& position = start.position;
  const PlaneWriter writer(input.planes, position.size, symmetry);
  EncodedPosition encoded{position};
  cpu::routines(position.size).describe(start, writer, &encoded.moves);
  writer.set(position.ko, plane::kKo);
  for (int age = 0; age < RecentMoves::kCount; ++age) writer.set(recent[age], plane::kRecent + age);
  input.scalars = describe_game(position, terms);
  return encoded;
}

LibertyMap::LibertyMap(Start start) : size_(start.position.size), mover_(start.position.to_move) {
  start.position.ko = Move::pass();
  cpu::routines(size_).describe(start, PlaneWriter(planes_, size_, {}), nullptr);
}

}  // namespace hayago
