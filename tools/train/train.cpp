// `hayago train`.
#include <fmt/core.h>

#include <fstream>
#include <future>
#include <iostream>
#include <set>

#include "kernels/policy/weights.hpp"
#include "tools/subcommands.hpp"
#include "tools/train/fit.hpp"

namespace hayago {
namespace train {
namespace {

constexpr int kProgressLines = 10;

// Replaces the file in one step, so that a failure leaves the old one.
void write_file(const std::filesystem::path& file, const std::string& bytes) {
  const std::filesystem::path draft = file.string() + ".part";
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw std::runtime_error(fmt::format("cannot write {}", draft.string()));
  std::filesystem::rename(draft, file);
}

Weights fit_both(const Corpus& corpus, std::uint64_t positions) {
  auto playout = std::async(std::launch::async, [&] {
    return fit(kPlayoutModel, corpus.training, positions, [](std::uint64_t) {});
  });
  std::uint64_t lines = 0;
  std::vector<float> prior = fit(kPriorModel, corpus.training, positions, [&](std::uint64_t used) {
    if (used * kProgressLines / positions == lines) return;
    lines = used * kProgressLines / positions;
    std::cerr << fmt::format("Fitting: {} of {} positions\n", used, positions);
  });
  return {playout.get(), std::move(prior)};
}

void print_accuracy(const Weights& weights, const std::vector<Record>& games) {
  std::set<int> sizes;
  for (const Record& game : games) sizes.insert(game.start.size);
  std::cout << (sizes.empty() ? "Too few games to hold any out.\n" : "Moves predicted in held-out games:\n");
  for (const int size : sizes) {
    auto playout = std::async(std::launch::async,
                              [&] { return measure_accuracy(kPlayoutModel, weights.playout, games, size); });
    const Accuracy prior = measure_accuracy(kPriorModel, weights.prior, games, size);
    std::cout << fmt::format("{0:>4}x{0:<2}  prior {1:.1f}%  playout policy {2:.1f}%  ({3} positions)\n",
                             size, 100 * prior.predicted, 100 * playout.get().predicted, prior.positions);
  }
}

}  // namespace
}  // namespace train

int run_train(const Arguments& arguments) {
  using namespace train;
  Arguments files;
  std::string out;
  std::uint64_t positions = 6'000'000;
  CommandLine line(
      "Usage: hayago train --out FILE [OPTIONS] GAMES.sgf...\n\nFits the playout policy and the prior to "
      "games.");
  line.add_text({"out", "FILE", "the weights file to write"}, out);
  line.add_number({"positions", "N", "positions to learn from"}, positions, 1, 1'000'000'000'000);
  line.add_operands(files);
  if (!line.parse(arguments)) return 0;
  if (out.empty() || files.empty()) throw UsageError("train needs --out FILE and at least one SGF file");

  const Corpus corpus = read_corpus(files);
  std::cerr << fmt::format("Games: {} to train on, {} held out, {} skipped as illegal\n",
                           corpus.training.size(), corpus.held_out.size(), corpus.skipped);
  const std::string bytes = encode_weights(fit_both(corpus, positions));
  write_file(out, bytes);
  print_accuracy(decode_weights(bytes), corpus.held_out);
  return 0;
}

}  // namespace hayago
