// Takes queries and actions a line at a time, and answers each when its search ends.
#pragma once

#include "engine/play/analyst.hpp"
#include "gtp/streams.hpp"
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
  ~Server();

  void take(const gtp::Line& line);
  // Until every query has its answer, or nobody reads them.
  void finish_queries();
  bool is_unheard() const { return outbox_.is_unheard(); }

 private:
  void act(const JsonField& request);
  void terminate(const std::optional<std::string>& id, const std::optional<std::vector<int>>& numbers);
  void start(const std::shared_ptr<const Query>& query);
  Inquiry inquiry_for(const Query& query, std::size_t place, std::uint64_t leaves, std::uint64_t visits);
  void send_failure(const Query& query, int turn, const std::exception& error);
  std::uint64_t leaves_per_visit(BoardSize board_size) const;
  void send(const Json& response);
  void say(std::string_view message);

  ServerOptions options_;
  Outbox outbox_;
  // By id. Each expires with the last of its searches, and is swept away whenever their number has doubled.
  std::multimap<std::string, std::weak_ptr<const Query>> open_;
  std::size_t open_after_sweep_ = 0;
  Analyst analyst_;  // Last, since its callbacks use the rest.
};

}  // namespace hayago::analysis
