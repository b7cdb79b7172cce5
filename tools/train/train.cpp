// `hayago train`.
#include <fmt/format.h>

#include <future>
#include <iostream>
#include <set>
#include <utility>

#include "engine/base/files.hpp"
#include "engine/search/evaluator.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/train/fit.hpp"
#include "tools/train/selfplay/examples.hpp"

namespace hayago::train {
namespace {

constexpr int kProgressLines = 10;

// Its result is true once for each tenth of the way.
auto milestones(std::uint64_t total) {
  return [total, before = std::uint64_t{0}](std::uint64_t done) mutable {
    const std::uint64_t reached = done * kProgressLines / total;
    return std::exchange(before, reached) != reached;
  };
}

Weights fit_both(const Corpus& corpus, std::uint64_t positions) {
  auto playout = std::async(std::launch::async, [&] {
    return fit(kPlayoutModel, corpus.training, positions, [](std::uint64_t) {});
  });
  auto is_milestone = milestones(positions);
  std::vector<float> prior = fit(kPriorModel, corpus.training, positions, [&](std::uint64_t used) {
    if (!is_milestone(used)) return;
    std::cerr << fmt::format("Fitting: {} of {} positions\n", used, positions);
  });
  return {playout.get(), std::move(prior)};
}

void print_accuracy(const Weights& weights, const std::vector<Record>& games) {
  std::set<BoardSize> sizes;
  for (const Record& game : games) sizes.insert(game.start.size);
  std::cout << (sizes.empty() ? "Too few games to hold any out.\n" : "Moves predicted in held-out games:\n");
  for (const BoardSize size : sizes) {
    auto playout = std::async(std::launch::async,
                              [&] { return measure_accuracy(kPlayoutModel, weights.playout, games, size); });
    const Accuracy prior = measure_accuracy(kPriorModel, weights.prior, games, size);
    std::cout << fmt::format("{:>4}x{:<2}  prior {:.1f}%  playouts {:.1f}%  ({} positions)\n", size.width,
                             size.height, 100 * prior.predicted, 100 * playout.get().predicted,
                             prior.positions);
  }
}

struct Settings {
  Arguments inputs;
  std::string out;
  bool balance = false;
  bool examples = false;
  std::uint64_t positions = 2'000'000;
  double balance_rate = 0.15;
  EngineOptions engine;
};

Corpus read_games(const Settings& settings) {
  Corpus corpus = read_corpus(settings.inputs, print_message);
  std::cerr << fmt::format("Games: {} to train on, {} held out, {} skipped\n", corpus.training.size(),
                           corpus.held_out.size(), corpus.skipped);
  return corpus;
}

void write_examples(const Settings& settings, Draft& out) {
  const std::uint64_t examples = export_corpus(read_games(settings), default_engine_options().search.threads,
                                               [&](std::string_view piece) { out.append(piece); });
  out.publish({});
  std::cout << fmt::format("Wrote {} examples.\n", examples);
}

void fit_to_games(const Settings& settings, Draft& out) {
  const Corpus corpus = read_games(settings);
  const std::string bytes = encode_weights(fit_both(corpus, settings.positions));
  out.publish(bytes);
  print_accuracy(decode_weights(bytes), corpus.held_out);
}

void balance_on_matches(const Settings& settings, Draft& out) {
  Evaluator evaluator(settings.engine.evaluator, print_message);
  const std::vector<int>& cards = settings.engine.evaluator.devices;
  const auto balancer =
      evaluator.info().limits.is_cpu
          ? make_cpu_balancer()
          : in_short_launches(make_cuda_balancer(cards.empty() ? 0 : cards.front()), evaluator.info().limits);
  const BalanceSet set = read_matches(settings.inputs);
  std::cerr << fmt::format("Positions: {} to train on, {} held out\n", set.training.size(),
                           set.held_out.size());

  const auto error = [&](const Weights& weights) {
    return set.held_out.empty() ? "unknown"
                                : fmt::format("{:.4f}", balance_error(*balancer, weights, set.held_out));
  };
  auto is_milestone = milestones(settings.positions);
  const Weights weights = balance(*balancer, *evaluator.weights(), set.training,
                                  {settings.positions, static_cast<float>(settings.balance_rate)},
                                  [&](std::uint64_t used, const Weights& so_far) {
                                    if (!is_milestone(used)) return;
                                    std::cerr << fmt::format("Balancing: {} of {} positions, error {}\n",
                                                             used, settings.positions, error(so_far));
                                  });
  out.publish(encode_weights(weights));
  std::cout << fmt::format("Error of the playouts' win rate in held-out games: {} before, {} after\n",
                           error(*evaluator.weights()), error(weights));
}

}  // namespace
}  // namespace hayago::train

int hayago::run_train(const Arguments& arguments) {
  using namespace train;
  Settings settings;
  CommandLine line(
      "Usage: hayago train --out FILE [OPTIONS] GAMES.sgf...\n"
      "       hayago train --out FILE --balance [OPTIONS] MATCH_FOLDER...\n"
      "       hayago train --out FILE --examples GAMES.sgf...\n\n"
      "Fits the patterns of playouts and priors to games, balances those of playouts on self-play, or "
      "writes\n"
      "the examples that the network learns from.");
  line.add_text({"out", "FILE", "the file to write"}, settings.out);
  line.add_number({"positions", "N", "positions to learn from"}, settings.positions, 1, 1'000'000'000'000);
  line.add_switch("examples", "write the games as input for train_network.py", settings.examples);
  line.add_switch("balance", "make playouts judge positions as the matches' searches did", settings.balance);
  line.add_number({"balance-rate", "X", "the step size of --balance"}, settings.balance_rate, 0, 10);
  for (const char* name : {"weights", "backend", "device"})
    line.add_engine_option(name, settings.engine, "for --balance: ");
  line.add_operands(settings.inputs);
  line.add_example("train --out my.weights games.sgf", "Patterns to play by, with --weights my.weights.");
  if (!line.parse(arguments)) return 0;
  if (settings.out.empty() || settings.inputs.empty())
    throw UsageError("train needs --out FILE and something to learn from");
  if (settings.balance && settings.examples) throw UsageError("--balance and --examples cannot go together");
  protect_input("out", settings.out, settings.engine.evaluator.weights);
  Draft out(settings.out, settings.examples ? selfplay::examples_kind()
                                            : FileKind::starting_with("a file of weights", "HAYAGOPW"));
  remove_on_signals(out.part());
  if (settings.examples) {
    write_examples(settings, out);
  } else if (settings.balance) {
    balance_on_matches(settings, out);
  } else {
    fit_to_games(settings, out);
  }
  return 0;
}
