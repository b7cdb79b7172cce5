// Any bytes are refused or are weights or a network, and the engine can play by any that it accepts.
#include <boost/crc.hpp>

#include <cstring>
#include <numeric>

#include "engine/play/player.hpp"
#include "kernels/backends.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/network.hpp"
#include "tests/support/outside_network.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::fuzz {
namespace {

constexpr std::size_t kChecksumBytes = 4;
constexpr int kBoardSize = 5;
constexpr int kPlayouts = 8;
constexpr int kMoves = 2;

// A good file is too long to be found by chance, so the input is also read as edits to one.
struct Edit {
  std::uint16_t first_word;
  std::uint16_t words;
  std::uint16_t value;
};

std::string edited(std::string file, std::string_view edits) {
  for (Edit edit{}; edits.size() >= sizeof edit; edits.remove_prefix(sizeof edit)) {
    std::memcpy(&edit, edits.data(), sizeof edit);
    const std::size_t end = std::min<std::size_t>(edit.first_word + edit.words, file.size() / 2);
    for (std::size_t word = edit.first_word; word < end; ++word) std::memcpy(&file[2 * word], &edit.value, 2);
  }
  return file;
}

std::string with_new_checksum(std::string file) {
  file.resize(file.size() - kChecksumBytes);
  boost::crc_32_type crc;
  crc.process_bytes(file.data(), file.size());
  for (std::size_t i = 0; i < kChecksumBytes; ++i) file += static_cast<char>(crc.checksum() >> 8 * i);
  return file;
}

void play_by(const std::shared_ptr<const Weights>& weights) {
  EngineOptions options = EngineOptions::for_machine(/*cores=*/1, /*memory_mib=*/0);
  options.seed = 1;
  options.move.playouts = kPlayouts;
  options.move.resign_threshold = 0;
  options.search.prior =
      weights->network || weights->outside ? PriorSource::kNetwork : PriorSource::kPatterns;
  Player player(options, std::make_shared<SteadyClock>(), Notify(),
                LoadedBackend{make_cpu_backend(*weights), weights});
  Game game(kBoardSize, kDefaultKomi, rules_for(options));
  for (int move = 0; move < kMoves; ++move) {
    const std::vector<float> priors = player.priors(game, game.to_move());
    const float total = std::accumulate(priors.begin(), priors.end(), 0.0F);
    require(total >= 0 && total < 1.001F, "the priors are probabilities");
    game.play(game.to_move(), player.genmove(game, game.to_move()).move);
  }
}

template <typename Decoded>
std::optional<Decoded> unless_refused(Decoded (*decode)(std::string_view), std::string_view file) {
  try {
    return decode(file);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::shared_ptr<const Weights> decode_outside(std::string_view file) {
  auto weights = std::make_shared<Weights>(*embedded_weights());
  weights->outside = test::outside_program(std::string(file));
  return weights;
}

// Each reader refuses the others' files by their start.
void read(std::string_view file) {
  if (const auto weights = unless_refused(decode_weights, file)) {
    require(encode_weights(*weights) == file, "weights are written as they were read");
    play_by(std::make_shared<const Weights>(*weights));
  }
  if (const auto network = unless_refused(decode_network, file)) play_by(test::weights_with(*network));
  if (const auto outside = unless_refused(decode_outside, file)) play_by(*outside);
}

void run(std::string_view input) {
  static const std::string good_weights = encode_weights(*embedded_weights());
  static const std::string good_network = test::file_contents(HAYAGO_NETWORK_FILE);
  require(!good_network.empty(), "the network to be edited is there");
  read(input);
  read(with_new_checksum(edited(input.size() % 2 == 0 ? good_weights : good_network, input)));
  static const std::string good_outside =
      test::OutsideFile({.version = 17, .blocks = "r(p)af", .trunk = 8, .middle = 8, .head = 8}).bytes;
  read(edited(good_outside, input));
}

}  // namespace
}  // namespace hayago::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hayago::fuzz::run(hayago::fuzz::as_text(data, size));
  return 0;
}
