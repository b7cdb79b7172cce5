// A GTP engine in a child process as a contestant.
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "engine/go/notation.hpp"
#include "engine/text/encoding.hpp"
#include "gtp/client/client.hpp"
#include "tools/match/contestant.hpp"

namespace hayago::match {
namespace {

using Cause = gtp::ClientError::Cause;

constexpr double kWaitPastFlag = 0.1;  // Seconds. The referee's clock decides the close cases.

class ExternalContestant final : public Contestant {
 public:
  ExternalContestant(std::string command, double timeout, const StopFlag& stop)
      : command_(std::move(command)), timeout_(timeout), stop_(stop) {}

  void start_game(const Game& game, const TimeControl& time, std::uint64_t /*seed*/) override {
    if (client_) {
      try {
        set_up(game, time);
        return;
      } catch (const Forfeit&) {
        // It died between games, which costs it nothing.
      }
    }
    launch();
    set_up(game, time);
  }

  std::string version() override {
    if (!commands_.contains("version")) return "";
    const gtp::Client::Reply reply = ask("version", timeout_);
    return reply.success ? excerpt(reply.text) : "";
  }

  void catch_up(const Game& game, const GameClock& clock) override {
    for (const PlayedMove& played : game.moves().subspan(moves_known_)) {
      require(fmt::format("play {} {}", color_name(played.color), format_move(played.move)), timeout_);
    }
    moves_known_ = game.moves().size() + 1;  // The next is its own.
    if (clock.control().system == TimeSystem::kNone) return;
    const auto [seconds, stones] = clock.reading();
    offer("time_left",
          fmt::format("{} {} {}", color_name(game.to_move()), static_cast<int>(seconds), stones));
  }

  Turn choose(const Game& game, const GameClock& clock) override {
    const std::string command = fmt::format("genmove {}", color_name(game.to_move()));
    const std::string reply = clock.control().system == TimeSystem::kNone
                                  ? require(command, timeout_)
                                  : require(command, clock.time_to_flag() + kWaitPastFlag, Ending::kTime);
    if (strcasecmp(reply.c_str(), "resign") == 0) return {.resigns = true};
    // A vertex off this board is the referee's to refuse.
    if (const auto move = parse_move(reply, kMaxBoardSize)) return {.move = *move};
    throw Forfeit(Ending::kProtocol, fmt::format("answered '{}' with '{}'", command, excerpt(reply)));
  }

  void end_game(bool forfeited) override {
    if (forfeited) client_.reset();
  }

 private:
  void launch() {
    client_.emplace(command_, [this] { return stop_.load(); });
    std::istringstream names(ask("list_commands", timeout_).text);
    commands_ = {std::istream_iterator<std::string>(names), {}};
  }

  void set_up(const Game& game, const TimeControl& time) {
    moves_known_ = 0;
    require(fmt::format("boardsize {}", game.size()), timeout_);
    require("clear_board", timeout_);
    std::string rules(rule_set_name(game.rules().set));
    std::ranges::replace(rules, '-', '_');
    offer("kgs-rules", rules);
    require(fmt::format("komi {}", game.komi()), timeout_);
    if (time.system != TimeSystem::kNone) {
      offer("time_settings", fmt::format("{:.0f} {:.0f} {}", time.main_time, time.period, time.count));
    }
    if (game.board().empty()) return;
    std::string handicap = "set_free_handicap";
    for (const Point point : game.board().points()) {
      if (game.board().at(point)) handicap += ' ' + format_point(point);
    }
    require(handicap, timeout_);
  }

  gtp::Client::Reply ask(const std::string& command, double seconds, Ending if_late = Ending::kHang) {
    try {
      return client_->ask(command, std::chrono::duration<double>(seconds));
    } catch (const gtp::ClientError& error) {
      const Ending ending = error.cause() == Cause::kTimeout ? if_late
                            : error.cause() == Cause::kCrash ? Ending::kCrash
                                                             : Ending::kProtocol;
      throw Forfeit(ending, excerpt(error.what()));
    }
  }

  std::string require(const std::string& command, double seconds, Ending if_late = Ending::kHang) {
    gtp::Client::Reply reply = ask(command, seconds, if_late);
    if (reply.success) return std::move(reply.text);
    throw Forfeit(Ending::kProtocol, fmt::format("refused '{}': {}", command, excerpt(reply.text)));
  }

  // For a command that an engine can play without.
  void offer(const std::string& name, const std::string& arguments) {
    if (commands_.contains(name)) ask(name + ' ' + arguments, timeout_);
  }

  std::string command_;
  double timeout_;
  const StopFlag& stop_;
  std::optional<gtp::Client> client_;
  std::set<std::string> commands_;
  std::size_t moves_known_ = 0;
};

}  // namespace

std::unique_ptr<Contestant> make_external_contestant(const std::string& command, double timeout,
                                                     const StopFlag& stop) {
  return std::make_unique<ExternalContestant>(command, timeout, stop);
}

}  // namespace hayago::match
