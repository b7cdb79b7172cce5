// Takes queries and actions a line at a time, and answers each when its search ends.
#pragma once

#include "engine/play/analyst.hpp"
#include "gtp/input.hpp"
#include "tools/analysis/outbox.hpp"
#include "tools/analysis/query.hpp"

namespace hayago::analysis {

struct ServerOptions {
  EngineOptions engine;
  Settings settings;
  std::uint64_t leaves_per_visit = 0;  // 0 suits the backend.
};

// One thread makes the calls. What is still open at its end is terminated, and answered.
class Server {
 public:
  // Waits for the devices, and throws BackendError if there is none.
  Server(ServerOptions options, gtp::Output& output);

  void take(const gtp::Line& line);
  // Until every query has its answer, or nobody reads them.
  void finish_queries();
  bool is_unheard() const { return outbox_.is_unheard(); }

 private:
  struct OpenTurn {
    std::weak_ptr<const Query> query;  // Expires with the last of its searches.
    int number = 0;
    Analyst::Ticket ticket = 0;
  };

  void act(Json& request);
  void terminate(const Json& request, const std::optional<std::string>& id);
  void start(const std::shared_ptr<const Query>& query);
  Inquiry inquiry_for(const std::shared_ptr<const Query>& query, const QueriedTurn& turn);
  std::uint64_t leaves_per_visit(BoardSize board_size) const;
  void forget_answered();
  void send(const Json& response);
  void say(std::string_view message);

  ServerOptions options_;
  Outbox outbox_;
  std::vector<OpenTurn> open_;
  Analyst analyst_;  // Last, since its callbacks use the rest.
};

}  // namespace hayago::analysis
