// Any bytes are refused or are weights, and the engine can play by any weights that it accepts.
#include <boost/crc.hpp>

#include <cmath>
#include <cstring>
#include <numeric>

#include "engine/player/player.hpp"
#include "kernels/backends.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hayago::fuzz {
namespace {

constexpr std::size_t kChecksumBytes = 4;
constexpr int kBoardSize = 7;
constexpr int kPlayouts = 4;
constexpr int kMoves = 2;

// A good file is too long to be found by chance, so the input is also read as edits to one.
struct Edit {
  std::uint16_t first_word;
  std::uint16_t words;
  std::uint16_t value;
};

std::string edited_file(std::string_view edits) {
  static const std::string good = encode_weights(*embedded_weights());
  std::string file = good.substr(0, good.size() - kChecksumBytes);
  for (Edit edit{}; edits.size() >= sizeof edit; edits.remove_prefix(sizeof edit)) {
    std::memcpy(&edit, edits.data(), sizeof edit);
    const std::size_t end = std::min<std::size_t>(edit.first_word + edit.words, file.size() / 2);
    for (std::size_t word = edit.first_word; word < end; ++word) std::memcpy(&file[2 * word], &edit.value, 2);
  }
  boost::crc_32_type crc;
  crc.process_bytes(file.data(), file.size());
  for (std::size_t i = 0; i < kChecksumBytes; ++i) file += static_cast<char>(crc.checksum() >> 8 * i);
  return file;
}

void play_by(const std::shared_ptr<const Weights>& weights) {
  EngineOptions options = EngineOptions::for_machine(/*cores=*/1, /*memory_mib=*/0);
  options.seed = 1;
  options.playouts = kPlayouts;
  options.resign_threshold = 0;
  Player player(options, std::make_shared<SteadyClock>(), {},
                LoadedBackend{make_cpu_backend(*weights), weights});
  Game game(kBoardSize, kDefaultKomi, rules_for(options));
  for (int move = 0; move < kMoves; ++move) {
    const std::vector<float> priors = player.priors(game, game.to_move());
    const float total = std::accumulate(priors.begin(), priors.end(), 0.0F);
    require(total >= 0 && total < 1.001F, "the priors are probabilities");
    game.play(game.to_move(), player.genmove(game, game.to_move()).move);
  }
}

void read(std::string_view file) {
  std::shared_ptr<const Weights> weights;
  try {
    weights = std::make_shared<const Weights>(decode_weights(file));
  } catch (const std::runtime_error&) {
    return;
  }
  require(encode_weights(*weights) == file, "weights are written as they were read");
  play_by(weights);
}

}  // namespace
}  // namespace hayago::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hayago::fuzz;
  read(as_text(data, size));
  read(edited_file(as_text(data, size)));
  return 0;
}
