#include "tools/review/reviewer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/files.hpp"
#include "engine/base/hashing.hpp"
#include "engine/play/request.hpp"
#include "kernels/network/network.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

constexpr std::size_t kMaxHashedMib = 1024;
// Searches that take turns end together, and a kill loses them all. This is a few seconds of a large card.
constexpr std::uint64_t kVisitsUnderWay = 1'000'000;

// Where a review runs, and how fast, does not keep it from resuming.
std::uint64_t hash_settings(const EngineOptions& options) {
  std::string text = HAYAGO_VERSION + describe_embedded_weights() + describe_embedded_network();
  for (const std::string& file : {options.evaluator.weights, options.evaluator.network}) {
    if (std::filesystem::is_regular_file(file)) text += read_file(file, kMaxHashedMib);
  }
  EngineOptions shaping{.search = options.search, .seed = options.seed};
  shaping.search.threads = 1;
  shaping.search.memory_mib = 0;
  shaping.move.playouts = options.move.playouts;
  for (const Option& option : option_table()) text += option.value.print(shaping) + '\n';
  return mix_bytes(0, text);
}

bool is_ready(const std::future<Assessment>& search) {
  return !search.valid() || search.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

EngineOptions review_options(EngineOptions options) {
  // The best move should be the one that gains most points, even in a game that is decided.
  options.search.tuning.score_weight = 0.5;
  return options;
}

std::uint64_t default_visits(const BackendLimits& limits, bool has_value, BoardSize size) {
  constexpr int kOnCpu = 128;
  constexpr int kForEachResidentPosition = 8;  // Some 3,000 visits on an H100.
  constexpr int kPlayoutsInEvaluation = 60;    // What the network costs a CPU.
  constexpr int kFullSize = 19;
  constexpr int kSmallestGain = 9;
  if (!limits.is_cpu) return std::uint64_t{kForEachResidentPosition} * limits.resident_positions;
  // A smaller board is searched in the same time.
  const int side = std::max(size.side(), kSmallestGain);
  return kOnCpu * (has_value ? 1 : kPlayoutsInEvaluation) * kFullSize * kFullSize / (side * side);
}

Reviewer::Reviewer(const EngineOptions& options, Notify notify)
    : options_(options),
      analyst_(options, std::make_shared<Evaluator>(options.evaluator, std::move(notify))),
      settings_hash_(hash_settings(options)) {}

std::uint64_t Reviewer::visits(BoardSize size) const {
  if (options_.move.visits || options_.move.playouts) return options_.move.visits.value_or(kNoLimit);
  return default_visits(analyst_.evaluator().info().limits, analyst_.model(size).traits().has_value, size);
}

std::string Reviewer::key(const SgfGame& record) const {
  const Game& game = record.game;
  const std::uint64_t effort = mix(visits(game.size()), static_cast<int>(game.rules().compensation));
  std::uint64_t hash = mix(settings_hash_, effort);
  for (const Game* run : runs_of(record)) hash = mix_bytes(hash, write_sgf(record_game(*run)));
  return fmt::format("{:016x}", hash);
}

std::future<Assessment> Reviewer::submit(const Game& position, Color to_move, std::optional<Move> played) {
  SearchRequest request = make_request(position, to_move);
  request.collect_ownership = true;
  request.max_visits = visits(position.size());
  request.max_playouts = options_.move.playouts.value_or(kNoLimit);
  const auto result = std::make_shared<std::promise<Assessment>>();
  const bool is_over = !played && position.consecutive_passes() >= 2;
  const std::optional<double> count = is_over ? std::optional(analyst_.final_score(position)) : std::nullopt;
  const auto finished = [=, this, size = position.size()](const Search* search,
                                                          const std::exception_ptr& failure) {
    try {
      if (failure) std::rethrow_exception(failure);
      Assessment assessment = assess(analyst_.report(*search), to_move, played, size);
      if (count) {
        assessment.lead = *count;
        assessment.win_rate = *count == 0 ? 0.5 : static_cast<double>(*count > 0);
      }
      result->set_value(std::move(assessment));
    } catch (...) {
      result->set_exception(std::current_exception());
    }
  };
  std::future<Assessment> future = result->get_future();
  analyst_.submit({.request = std::move(request), .finished = finished});
  return future;
}

std::vector<Assessment> Reviewer::assess_game(const SgfGame& record, Journal& file,
                                              const std::function<void(const Progress&)>& report) {
  std::vector<std::pair<const Game*, std::size_t>> turns;
  for (const Game* run : runs_of(record)) {
    for (std::size_t turn = 0; turn <= run->moves().size(); ++turn) turns.emplace_back(run, turn);
  }
  const BoardSize size = record.game.size();
  const std::string game_key = key(record);
  std::vector<std::optional<Assessment>> known =
      parse_progress(read_file(file.file(), kMaxSgfMib), game_key, turns.size(), size);
  Progress progress{.total = known.size()};
  progress.resumed = known.size() - std::ranges::count(known, false, &std::optional<Assessment>::has_value);

  Game position(size);
  std::vector<std::future<Assessment>> searches;
  const auto start_next = [&] {
    const auto [run, turn] = turns[searches.size()];
    if (turn == 0) {
      position = *run;
      while (position.undo()) continue;
    }
    const bool is_last = turn == run->moves().size();
    const Color to_move = is_last ? opponent(run->moves().back().color) : run->moves()[turn].color;
    const std::optional<Move> played = is_last ? std::nullopt : std::optional(run->moves()[turn].move);
    searches.push_back(known[searches.size()] ? std::future<Assessment>()
                                              : submit(position, to_move, played));
    if (played) position.execute(to_move, *played);
  };
  const std::size_t ahead =
      std::max<std::size_t>(kVisitsUnderWay / visits(size), 2 * options_.search.threads);

  report(progress);
  std::vector<Assessment> assessments;
  std::string unsaved = "\n";  // Ends any line that a crash cut short.
  for (std::size_t turn = 0; turn < known.size(); ++turn) {
    while (searches.size() < std::min(turn + ahead, known.size())) start_next();
    if (!is_ready(searches[turn])) {
      file.append(std::exchange(unsaved, ""));
      report(progress);
    }
    if (!known[turn]) {
      known[turn] = searches[turn].get();
      unsaved += format_progress(game_key, turn, *known[turn]);
      ++progress.searched;
    }
    assessments.push_back(*std::move(known[turn]));
  }
  file.append(unsaved);
  return assessments;
}

}  // namespace hayago::review
