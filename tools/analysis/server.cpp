// Takes queries and actions a line at a time, and answers each when its search ends.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "engine/base/clock.hpp"
#include "engine/base/system.hpp"
#include "engine/play/analyst.hpp"
#include "engine/play/request.hpp"
#include "gtp/streams.hpp"
#include "tools/analysis/query.hpp"

namespace hayago::analysis {
namespace {

// How often a waiting thread looks whether the client has gone.
constexpr std::chrono::milliseconds kHangUpPoll{200};

// Writes on a thread of its own, so that a client who is not reading holds up neither the searches nor its
// own further queries. Thread-safe. It writes all that it was given before it ends.
class Outbox {
 public:
  using Channel = void (gtp::Output::*)(std::string_view);

  explicit Outbox(gtp::Output& output)
      : output_(output), writer_(std::bind_front(&Outbox::write_until, this)) {}

  void post(Channel channel, std::string text) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(channel, std::move(text));
    has_news_.notify_one();
  }

  bool is_behind() const {
    constexpr std::size_t kLinesBehind = 256;
    const std::scoped_lock lock(mutex_);
    return waiting_.size() >= kLinesBehind;
  }

  bool is_unheard() const { return is_unheard_; }

 private:
  void write_until(const std::stop_token& closing) {
    for (std::unique_lock lock(mutex_); !closing.stop_requested() || !waiting_.empty();) {
      is_unheard_ = output_.is_closed();
      if (!has_news_.wait_for(lock, closing, kHangUpPoll, [this] { return !waiting_.empty(); })) continue;
      const auto [channel, text] = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      (output_.*channel)(text);
      lock.lock();
    }
  }

  gtp::Output& output_;
  mutable std::mutex mutex_;
  std::condition_variable_any has_news_;
  std::deque<std::pair<Channel, std::string>> waiting_;
  std::atomic<bool> is_unheard_ = false;
  std::jthread writer_;
};

// Clients choose their features by this number, so it is that of the KataGo whose protocol we speak.
constexpr const char* kProtocolVersion = "1.15.0";

// Clients ask for visits that suit KataGo's large networks. See docs/analysis.md.
constexpr std::uint64_t kLeavesPerVisitOnCard = 64;
constexpr std::uint64_t kLeavesPerVisitOnCpu = 4;
constexpr std::uint64_t kPlayoutLeavesPerNetworkLeaf = 16;

using enum QueriedTurn::State;

Json complaint(const char* kind, std::string_view message, const std::optional<std::string>& id,
               const std::string& field) {
  Json response;
  response[kind] = std::string(message);
  if (id) response["id"] = *id;
  if (!field.empty()) response["field"] = field;
  return response;
}

// One thread makes the calls. What is still open at its end is terminated, and answered.
class Server {
 public:
  // Waits for the devices, and throws BackendError if there is none.
  Server(ServerOptions options, gtp::Output& output)
      : options_(std::move(options)),
        outbox_(output),
        analyst_(options_.engine,
                 std::make_shared<Evaluator>(options_.engine.evaluator,
                                             [this](std::string_view text) { say(text); }),
                 /*has_cache=*/true) {
    // KaTrain shows that the engine is up once it has read the last word.
    say(fmt::format("on {}, and ready", analyst_.evaluator().info().device));
  }

  ~Server() { terminate(std::nullopt, std::nullopt); }

  void run(gtp::Input& input) {
    while (!outbox_.is_unheard()) {
      if (!input.is_waiting(kHangUpPoll.count())) continue;
      const std::optional<gtp::Line> line = input.next();
      if (!line) break;
      take(*line);
    }
    while (!options_.quits_at_once && !outbox_.is_unheard() && !analyst_.wait(kHangUpPoll)) continue;
  }

 private:
  void take(const gtp::Line& line) {
    if (!line.too_long && line.text.find_first_not_of(" \t") == std::string::npos) return;
    if (!options_.engine.client.log.empty()) outbox_.post(&gtp::Output::log_received, line.text);
    std::optional<std::string> id;
    try {
      if (line.too_long)
        throw JsonError("", fmt::format("a line is longer than {} bytes", gtp::kMaxLineLength));
      const JsonField request = JsonField::parse(line.text);
      id = request["id"].text();
      if (request["action"]) return act(request);
      const auto warn = [&](const std::string& field, const std::string& text) {
        send(complaint("warning", text, id, field));
      };
      start(std::make_shared<Query>(read_query(request, options_.settings, options_.engine, warn)));
    } catch (const JsonError& error) {
      send(complaint("error", error.what(), id, error.field));
    }
  }

  // The answer to an action is its echo.
  void act(const JsonField& request) {
    const std::string action = request["action"].text();
    Json echo = request.json();
    if (action == "query_version") {
      echo["version"] = kProtocolVersion;
      echo["git_hash"] = "<omitted>";
      echo["hayagoVersion"] = HAYAGO_VERSION;
    } else if (action == "query_models") {
      Json& model = echo["models"][0];
      const std::string& file = options_.engine.evaluator.network;
      const std::string name = file.empty() ? "hayago-" HAYAGO_VERSION : file;
      const auto& outside = analyst_.evaluator().weights()->outside;
      model["name"] = name;
      model["internalName"] = outside ? outside->name : name;
      if (outside) model["version"] = outside->version;
      model["usesHumanSLProfile"] = false;
    } else if (action == "terminate" || action == "terminate_all") {
      const auto id = action == "terminate" ? std::optional(request["terminateId"].text()) : std::nullopt;
      const auto numbers = read_turn_numbers(request["turnNumbers"], std::numeric_limits<int>::max());
      send(echo);
      return terminate(id, numbers);
    } else if (action == "clear_cache") {
      analyst_.clear_cache();
    } else {
      request["action"].refuse("query_version, query_models, clear_cache, terminate or terminate_all");
    }
    send(echo);
  }

  void terminate(const std::optional<std::string>& id, const std::optional<std::vector<int>>& numbers) {
    const auto [first, end] = id ? open_.equal_range(*id) : std::pair(open_.begin(), open_.end());
    // Those that wait go first, or stopping the others would start them.
    for (const QueriedTurn::State state : {kWaiting, kStarted}) {
      for (auto entry = first; entry != end; ++entry) {
        const std::shared_ptr<const Query> query = entry->second.lock();
        for (std::size_t place = 0; query && place < query->turns.size(); ++place) {
          const int turn = query->turns[place].number;
          if (numbers && std::ranges::count(*numbers, turn) == 0) continue;
          QueriedTurn::State expected = state;
          if (query->states[place].compare_exchange_strong(expected, kTerminated) && state == kWaiting)
            send(describe_turn(*query, turn, analyst_, nullptr, 1));
        }
      }
    }
    if (!numbers) open_.erase(first, end);
  }

  void start(const std::shared_ptr<const Query>& query) {
    if (open_.size() >= 2 * open_after_sweep_) {
      std::erase_if(open_, [](const auto& entry) { return entry.second.expired(); });
      open_after_sweep_ = open_.size();
    }
    open_.emplace(query->id, query);

    const Settings& settings = query->settings;
    const std::uint64_t leaves = leaves_per_visit(query->start.size());
    const std::uint64_t visits =
        std::min({settings.max_visits, settings.max_playouts, kNoLimit / leaves}) * leaves;
    const std::vector<QueriedTurn>& turns = query->turns;
    for (std::size_t first = 0, end = 0; first < turns.size(); first = end) {
      while (end < turns.size() && turns[end].priority == turns[first].priority) ++end;
      const auto make = [=, this](std::size_t number) -> std::optional<Inquiry> {
        QueriedTurn::State expected = kWaiting;
        if (!query->states[first + number].compare_exchange_strong(expected, kStarted)) return std::nullopt;
        try {
          return inquiry_for(*query, first + number, leaves, visits);
        } catch (const std::exception& error) {
          send_failure(*query, query->turns[first + number].number, error);
          return std::nullopt;
        }
      };
      analyst_.submit(Series{end - first, make, turns[first].priority, settings.max_seconds, visits});
    }
  }

  // Its series keeps the query alive.
  Inquiry inquiry_for(const Query& query, std::size_t place, std::uint64_t leaves, std::uint64_t visits) {
    const int turn = query.turns[place].number;
    const Game game = query.game_at(turn);
    Inquiry inquiry{make_request(game, game.to_move())};
    SearchRequest& request = inquiry.request;
    request.bans = query.bans;
    request.ownership_by_move = query.moves_ownership || query.moves_ownership_stdev;
    request.collect_ownership = request.ownership_by_move || query.ownership || query.ownership_stdev;
    request.wide_root_noise = query.settings.wide_root_noise;
    request.max_visits = visits;
    inquiry.monitor = [=, this, &query, start = kForever, next_report = query.first_report_seconds](
                          const Search& search, const SearchProgress& progress) mutable {
      start = std::min(start, SteadyClock().now());
      const auto elapsed = [&] { return SteadyClock().now() - start; };
      if (query.states[place] == kTerminated) return false;
      if (progress.visits == 0) return true;
      if (elapsed() >= next_report && !outbox_.is_behind()) {
        Json response = describe_turn(query, turn, analyst_, &search, leaves);
        response["isDuringSearch"] = true;
        send(response);
        next_report = elapsed() + query.report_seconds;
      }
      return elapsed() < query.settings.max_seconds;
    };
    inquiry.finished = [=, this, &query](const Search* search, const std::exception_ptr& failure) {
      try {
        if (failure) std::rethrow_exception(failure);
        send(describe_turn(query, turn, analyst_, search, leaves));
      } catch (const std::exception& error) {
        send_failure(query, turn, error);
      }
    };
    return inquiry;
  }

  void send_failure(const Query& query, int turn, const std::exception& error) {
    Json response = complaint("error", describe_failure(error), query.id, "");
    response["turnNumber"] = turn;
    send(response);
  }

  std::uint64_t leaves_per_visit(BoardSize board_size) const {
    const ModelTraits traits = analyst_.model(board_size).traits();
    if (options_.leaves_per_visit > 0) return options_.leaves_per_visit;
    if (traits.is_outside) return 1;
    return (analyst_.evaluator().info().limits.is_cpu ? kLeavesPerVisitOnCpu : kLeavesPerVisitOnCard) *
           (traits.has_value ? 1 : kPlayoutLeavesPerNetworkLeaf);
  }

  void send(const Json& response) { outbox_.post(&gtp::Output::send, format_json(response) + '\n'); }

  void say(std::string_view message) { outbox_.post(&gtp::Output::message, std::string(message)); }

  ServerOptions options_;
  Outbox outbox_;
  // By id. Each expires with the last of its searches, and is swept away whenever their number has doubled.
  std::multimap<std::string, std::weak_ptr<const Query>> open_;
  std::size_t open_after_sweep_ = 0;
  Analyst analyst_;  // Last, since its callbacks use the rest.
};

}  // namespace

void serve(const ServerOptions& options, gtp::Input& input, gtp::Output& output) {
  Server(options, output).run(input);
}

}  // namespace hayago::analysis
