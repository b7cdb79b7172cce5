#include "tools/review/reviewer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/base/files.hpp"
#include "engine/base/hashing.hpp"
#include "engine/play/request.hpp"
#include "kernels/network/network.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

// Searches that take turns end together, and a kill loses them all. This is a few seconds of a large card.
constexpr std::uint64_t kVisitsUnderWay = 1'000'000;

// The passes' visits, as shares of the mean. With three positions in ten deep, they add up to under 1.
constexpr std::uint64_t kQuickDivisor = 32;
constexpr std::uint64_t kCarefulDivisor = 4;
constexpr std::uint64_t kDeepFactor = 2;
constexpr std::uint64_t kLeastCarefulVisits = 8;
// A deep search often moves the jump to its neighbour, which the next round then takes.
constexpr int kDeepRounds = 3;
constexpr std::size_t kPositionsForOneDeep = 10;  // In each round.
constexpr double kPointsInWinRate = 16;           // About as the grades have it.
constexpr double kLeastJump = 2;
constexpr double kRepeatWeight = 0.25;

// Where a review runs, and how fast, does not keep it from resuming.
std::uint64_t hash_settings(const EngineOptions& options) {
  std::string text = HAYAGO_VERSION + describe_embedded_weights() + describe_embedded_network();
  for (const std::string& file : {options.evaluator.weights, options.evaluator.network}) {
    if (std::filesystem::is_regular_file(file)) text += read_file(file, kMaxNetworkFileMib);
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

std::uint64_t default_visits(const BackendLimits& limits, const ModelTraits& traits, BoardSize size) {
  constexpr int kOnCpu = 128;
  constexpr int kForEachResidentPosition = 8;  // Some 3,000 visits on an H100.
  constexpr int kWithoutValue = 60;            // Times as many, since each is then one playout.
  constexpr int kFullSize = 19;
  constexpr int kSmallestGain = 9;
  // With an outside network. A card's measured speed would do better, but it differs from run to run, and a
  // review resumes only with the same visits.
  constexpr double kCostOnCard = 4000;
  constexpr double kLeastOnCard = 64;
  constexpr double kMostOnCard = 1000;
  constexpr double kLeastOnCpu = 4;
  if (!limits.is_cpu && traits.is_outside)
    return std::lround(std::clamp(kCostOnCard / traits.cost, kLeastOnCard, kMostOnCard));
  if (!limits.is_cpu) return std::uint64_t{kForEachResidentPosition} * limits.resident_positions;
  // A smaller board is searched in the same time.
  const int side = std::max(size.side(), kSmallestGain);
  const int visits = kOnCpu * (traits.has_value ? 1 : kWithoutValue) * kFullSize * kFullSize / (side * side);
  return std::lround(std::max(visits / traits.cost, kLeastOnCpu));
}

std::vector<std::size_t> pick_doubtful(const Review& review, const std::vector<bool>& deep,
                                       std::size_t count) {
  std::multimap<double, std::size_t, std::greater<>> jumps;
  for (const Verdict& move : review.moves) {
    const Assessment& before = review.positions[move.position];
    const Assessment& after = review.positions[move.position + 1];
    // A rise, or a fall after Hayago's own choice, shows that one of the two searches is wrong.
    const double jump = std::max(std::abs(before.lead - after.lead),
                                 kPointsInWinRate * std::abs(before.win_rate - after.win_rate));
    const bool matters_less = move.is_repeat || review.side == opponent(move.played.color);
    if (jump >= kLeastJump) jumps.emplace(matters_less ? kRepeatWeight * jump : jump, move.position);
  }
  std::vector<std::size_t> places;
  for (const auto& [jump, position] : jumps) {
    for (const std::size_t place : {position, position + 1}) {
      if (places.size() < count && !deep[place] && std::ranges::count(places, place) == 0)
        places.push_back(place);
    }
  }
  return places;
}

struct Reviewer::Work {
  Journal& file;
  const Observer& observer;
  std::string key;
  std::string saved;  // The file's lines, as an earlier run left them.
  std::vector<std::pair<const Game*, std::size_t>> turns;
  std::vector<Assessment> positions;
  Progress progress;
};

Reviewer::Reviewer(const EngineOptions& options, Notify notify)
    : options_(options),
      analyst_(options, std::make_shared<Evaluator>(options.evaluator, std::move(notify))),
      settings_hash_(hash_settings(options)) {}

std::uint64_t Reviewer::visits(BoardSize size) const {
  if (options_.move.visits) return *options_.move.visits;
  if (options_.move.playouts) return *options_.move.playouts;
  return default_visits(analyst_.evaluator().info().limits, analyst_.model(size).traits(), size);
}

std::string Reviewer::key(const SgfGame& record) const {
  const Game& game = record.game;
  const std::uint64_t effort = mix(visits(game.size()), static_cast<int>(game.rules().compensation));
  std::uint64_t hash = mix(settings_hash_, effort);
  for (const Game* run : runs_of(record)) hash = mix_bytes(hash, write_sgf(record_game(*run)));
  return fmt::format("{:016x}", hash);
}

std::future<Assessment> Reviewer::submit(const Game& run, std::size_t turn, std::uint64_t visits) {
  Game position = run;
  while (position.moves().size() > turn) position.undo();
  const bool is_last = turn == run.moves().size();
  const Color to_move = is_last ? opponent(run.moves().back().color) : run.moves()[turn].color;
  const std::optional<Move> played = is_last ? std::nullopt : std::optional(run.moves()[turn].move);
  SearchRequest request = make_request(position, to_move);
  request.collect_ownership = true;
  request.max_visits = visits;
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

void Reviewer::search(Work& work, const std::vector<std::size_t>& places, std::uint64_t visits) {
  const std::string key = fmt::format("{}-{}", work.key, visits);
  const BoardSize size = work.turns.front().first->size();
  std::vector<std::optional<Assessment>> known = parse_progress(work.saved, key, work.turns.size(), size);
  const double cost = analyst_.model(size).traits().cost;
  const std::size_t ahead =
      std::max<std::size_t>(std::lround(kVisitsUnderWay / cost) / visits, 2 * options_.search.threads);
  std::vector<std::future<Assessment>> searches;
  std::string unsaved = "\n";  // Ends any line that a crash cut short.
  for (std::size_t index = 0; index < places.size(); ++index) {
    while (searches.size() < std::min(index + ahead, places.size())) {
      const std::size_t next = places[searches.size()];
      const auto [run, turn] = work.turns[next];
      searches.push_back(known[next] ? std::future<Assessment>() : submit(*run, turn, visits));
    }
    if (!is_ready(searches[index])) {
      work.file.append(std::exchange(unsaved, ""));
      work.observer.progress(work.progress);
    }
    const std::size_t place = places[index];
    (known[place] ? work.progress.resumed : work.progress.searched) += static_cast<double>(visits);
    work.positions[place] = known[place] ? *known[place] : searches[index].get();
    if (!known[place]) unsaved += format_progress(key, place, work.positions[place]);
  }
  work.file.append(unsaved);
}

Review Reviewer::review_game(const SgfGame& record, std::optional<Color> side, Journal& file,
                             const Observer& observer) {
  Work work{file, observer, key(record), read_file(file.file(), kMaxSgfMib)};
  for (const Game* run : runs_of(record)) {
    for (std::size_t turn = 0; turn <= run->moves().size(); ++turn) work.turns.emplace_back(run, turn);
  }
  std::vector<std::size_t> all(work.turns.size());
  std::iota(all.begin(), all.end(), 0);
  work.positions.resize(all.size());
  const std::uint64_t mean = visits(record.game.size());
  const std::uint64_t quick = std::max<std::uint64_t>(mean / kQuickDivisor, 1);
  const std::uint64_t careful = std::max(mean / kCarefulDivisor, std::min(mean, kLeastCarefulVisits));
  const std::size_t deep_count = std::max<std::size_t>(all.size() / kPositionsForOneDeep, 2);
  work.progress.total =
      static_cast<double>((quick + careful) * all.size() + kDeepFactor * mean * kDeepRounds * deep_count);

  search(work, all, quick);
  observer.draft({record, work.positions, side});
  search(work, all, careful);
  std::vector<bool> deep(all.size());
  for (int round = 0; round < kDeepRounds; ++round) {
    const Review draft(record, work.positions, side);
    if (round == 0) observer.draft(draft);
    const std::vector<std::size_t> places = pick_doubtful(draft, deep, deep_count);
    for (const std::size_t place : places) deep[place] = true;
    search(work, places, kDeepFactor * mean);
  }
  return {record, std::move(work.positions), side};
}

}  // namespace hayago::review
