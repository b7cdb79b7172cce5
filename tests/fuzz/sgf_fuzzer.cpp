// Any bytes are a record or an SgfError, and a record survives being written and read again.
#include <cmath>

#include "engine/go/sgf/sgf.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hayago::fuzz {
namespace {

constexpr double kKomiPrecision = 1e-6;  // Records have six decimals.

void check_round_trip(const SgfGame& record) {
  const std::string written = write_sgf(record_game(record.game, record));
  std::optional<SgfGame> again;
  try {
    again = read_sgf(written);
  } catch (const SgfError& error) {
    require(false, error.what());
  }
  require(again->game.position() == record.game.position(), "a written record has the same position");
  require(std::abs(again->game.komi() - record.game.komi()) < kKomiPrecision,
          "a written record has the same komi");
}

void read(std::string_view text) {
  constexpr int kEarlyMove = 3;
  try {
    read_sgf_collection(text, check_round_trip, [](const SgfError&) {});
    check_round_trip(read_sgf(text, {.before_move = kEarlyMove}));
  } catch (const SgfError& error) {
    require(std::string_view(error.what()).find('\n') == std::string_view::npos, "an error is one line");
  }
}

}  // namespace
}  // namespace hayago::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hayago::fuzz::read(hayago::fuzz::as_text(data, size));
  return 0;
}
