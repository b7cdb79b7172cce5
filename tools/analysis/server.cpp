#include "tools/analysis/server.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/clock.hpp"
#include "engine/base/system.hpp"
#include "tools/analysis/response.hpp"

namespace hayago::analysis {
namespace {

// Clients choose their features by this number, so it is that of the KataGo whose protocol we speak.
constexpr const char* kProtocolVersion = "1.15.0";
constexpr int kMaxJsonDepth = 16;  // Copying and printing recurse.
constexpr std::chrono::milliseconds kAnswerPoll{10};

// Clients ask for visits that suit KataGo's large networks. See docs/analysis.md.
constexpr std::uint64_t kLeavesPerVisitOnCard = 64;
constexpr std::uint64_t kLeavesPerVisitOnCpu = 4;
constexpr std::uint64_t kPlayoutLeavesPerNetworkLeaf = 16;

// Throws FieldError, with no field.
Json parse_line(const gtp::Line& line) {
  if (line.too_long) throw FieldError("", fmt::format("A line is longer than {} bytes", gtp::kMaxLineLength));
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxJsonDepth)
      throw FieldError("", fmt::format("JSON is nested more than {} deep", kMaxJsonDepth));
    return true;
  };
  try {
    Json request = Json::parse(line.text, limit_depth);
    if (!request.is_object()) throw FieldError("", "A line must hold a JSON object");
    return request;
  } catch (const Json::exception& error) {
    throw FieldError("", error.what());
  }
}

Json complaint(const char* kind, std::string_view message, const std::optional<std::string>& id,
               const std::string& field) {
  Json response;
  response[kind] = std::string(message);
  if (id) response["id"] = *id;
  if (!field.empty()) response["field"] = field;
  return response;
}

}  // namespace

Server::Server(ServerOptions options, gtp::Output& output)
    : options_(std::move(options)),
      outbox_(output),
      analyst_(options_.engine,
               std::make_shared<Evaluator>(options_.engine.evaluator,
                                           [this](std::string_view text) { say(text); }),
               /*has_cache=*/true) {
  // KaTrain shows that the engine is up once it has read the last word.
  say(fmt::format("on {}, and ready", analyst_.evaluator().info().device));
}

void Server::take(const gtp::Line& line) {
  if (!line.too_long && line.text.find_first_not_of(" \t") == std::string::npos) return;
  outbox_.post(&gtp::Output::log_received, line.text);
  forget_answered();
  std::optional<std::string> id;
  try {
    Json request = parse_line(line);
    id = read_text(request, "id");
    if (request.contains("action")) return act(request);
    start(std::make_shared<Query>(read_query(request, options_.settings, options_.engine)));
  } catch (const FieldError& error) {
    send(complaint("error", error.what(), id, error.field));
  }
}

// The answer to an action is its echo.
void Server::act(Json& request) {
  const std::string action = read_text(request, "action");
  if (action == "query_version") {
    request["version"] = kProtocolVersion;
    request["git_hash"] = "<omitted>";
    request["hayagoVersion"] = HAYAGO_VERSION;
  } else if (action == "query_models") {
    Json& model = request["models"][0];
    const std::string& file = options_.engine.evaluator.network;
    model["name"] = model["internalName"] = file.empty() ? "hayago-" HAYAGO_VERSION : file;
    model["usesHumanSLProfile"] = false;
  } else if (action == "terminate") {
    return terminate(request, read_text(request, "terminateId"));
  } else if (action == "terminate_all") {
    return terminate(request, std::nullopt);
  } else if (action == "clear_cache") {
    analyst_.clear_cache();
  } else {
    throw FieldError("action",
                     "Expected query_version, query_models, clear_cache, terminate or terminate_all");
  }
  send(request);
}

void Server::terminate(const Json& request, const std::optional<std::string>& id) {
  const auto numbers = read_turn_numbers(request, "turnNumbers", std::numeric_limits<int>::max());
  send(request);
  // The latest first, or stopping each would start the next.
  for (auto turn = open_.rbegin(); turn != open_.rend(); ++turn) {
    const std::shared_ptr<const Query> query = turn->query.lock();
    if (query && (!id || query->id == *id) && (!numbers || std::ranges::count(*numbers, turn->number) > 0))
      analyst_.stop(turn->ticket);
  }
}

void Server::start(const std::shared_ptr<const Query>& query) {
  for (const std::string& field : query->unknown_fields)
    send(complaint("warning", "Hayago does not use this field", query->id, field));
  // The first to be submitted start at once.
  std::vector<const QueriedTurn*> turns;
  for (const QueriedTurn& turn : query->turns) turns.push_back(&turn);
  std::ranges::stable_sort(turns, std::greater(), &QueriedTurn::priority);
  for (const QueriedTurn* turn : turns)
    open_.push_back({query, turn->number, analyst_.submit(inquiry_for(query, *turn))});
}

Inquiry Server::inquiry_for(const std::shared_ptr<const Query>& query, const QueriedTurn& turn) {
  const std::uint64_t leaves = leaves_per_visit(turn.request.position.size);
  Inquiry inquiry{turn.request, turn.priority};
  inquiry.request.max_visits = std::min(query->settings.max_visits, kNoLimit / leaves) * leaves;
  // Time counts from the first results, and not while the turn waits.
  inquiry.monitor = [this, query, &turn, leaves, start = kForever, last_report = kForever](
                        const Search& search, const SearchProgress& progress) mutable {
    const double now = SteadyClock().now();
    if (start == kForever) start = last_report = now;
    if (progress.visits == 0) return true;
    if (now - last_report >= query->report_seconds && !outbox_.is_behind()) {
      Json response = describe_turn(*query, turn, &search, leaves);
      response["isDuringSearch"] = true;
      send(response);
      last_report = SteadyClock().now();
    }
    return now - start < query->settings.max_seconds;
  };
  inquiry.finished = [this, query, &turn, leaves](const Search* search, const std::exception_ptr& failure) {
    try {
      if (failure) std::rethrow_exception(failure);
      send(describe_turn(*query, turn, search, leaves));
    } catch (const std::exception& error) {
      Json response = complaint("error", describe_failure(error), query->id, "");
      response["turnNumber"] = turn.number;
      send(response);
    }
  };
  return inquiry;
}

std::uint64_t Server::leaves_per_visit(BoardSize board_size) const {
  if (options_.leaves_per_visit > 0) return options_.leaves_per_visit;
  Evaluator& evaluator = analyst_.evaluator();
  const bool has_values = analyst_.model(board_size).traits().has_value;
  return (evaluator.info().limits.is_cpu ? kLeavesPerVisitOnCpu : kLeavesPerVisitOnCard) *
         (has_values ? 1 : kPlayoutLeavesPerNetworkLeaf);
}

void Server::forget_answered() {
  std::erase_if(open_, [](const OpenTurn& turn) { return turn.query.expired(); });
}

void Server::finish_queries() {
  for (forget_answered(); !open_.empty() && !is_unheard(); forget_answered())
    std::this_thread::sleep_for(kAnswerPoll);
}

void Server::send(const Json& response) {
  // An error may quote bytes that are not UTF-8.
  outbox_.post(&gtp::Output::send, response.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void Server::say(std::string_view message) { outbox_.post(&gtp::Output::message, std::string(message)); }

}  // namespace hayago::analysis
