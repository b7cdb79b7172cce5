// The two kinds of contestant.
#include "tools/match/contestant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <iterator>
#include <set>
#include <sstream>

#include "engine/base/encoding.hpp"
#include "engine/base/hashing.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/player.hpp"
#include "gtp/client.hpp"
#include "kernels/network/network.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {
namespace {

// The match also keeps a checksum of any file.
std::string describe_network(const EngineOptions& options, const Weights& weights) {
  return weights.outside && !options.move.rank ? weights.outside->name : describe_embedded_network();
}

class HayagoContestant final : public Contestant {
 public:
  HayagoContestant(const EngineOptions& options, const SharedEngine& shared, const StopFlag& stop)
      : player_(options, std::make_shared<SteadyClock>(), shared),
        network_(describe_network(options, *shared.evaluator->weights())),
        own_seed_(options.seed.value_or(0)),
        stop_(stop) {}
  ~HayagoContestant() override { turn_has_come_ = true; }

  void start_game(const Game& /*game*/, const TimeControl& time, std::uint64_t seed) override {
    player_.set_time_control(time);
    player_.new_game(mix(seed, own_seed_));
  }

  std::string version() override {
    return fmt::format("{}; weights: {}; network: {}", HAYAGO_VERSION, describe_embedded_weights(), network_);
  }

  void catch_up(const Game& game, const GameClock& clock) override {
    stop_pondering();
    if (clock.control().system == TimeSystem::kNone) return;
    player_.set_time_left(game.to_move(), clock.reading().seconds, clock.reading().count);
  }

  Turn choose(const Game& game, const GameClock& /*clock*/) override {
    const Decision decision =
        player_.genmove(game, game.to_move(), {.should_stop = [&] { return stop_.load(); }});
    if (player_.options().move.ponder && !decision.resigns) start_pondering(game, decision.move);
    return {decision.move, decision.resigns,
            decision.report.calibrated(decision.report.candidates.front().win_rate), decision.visits,
            decision.playouts};
  }

  void end_game(bool /*forfeited*/) override { stop_pondering(); }

 private:
  void start_pondering(Game game, Move move) {
    game.play(game.to_move(), move);
    turn_has_come_ = false;
    pondering_ = std::async(std::launch::async, [this, position = std::move(game)] {
      player_.ponder(position, [this] { return turn_has_come_.load(); });
    });
  }

  void stop_pondering() {
    turn_has_come_ = true;
    if (pondering_.valid()) pondering_.get();
  }

  Player player_;
  std::string network_;
  std::uint64_t own_seed_;
  const StopFlag& stop_;
  std::atomic<bool> turn_has_come_ = false;
  std::future<void> pondering_;  // Last, since its destructor waits for the thread.
};

using Cause = gtp::ClientError::Cause;

constexpr double kWaitPastFlag = 0.1;  // Seconds. The referee's clock decides the close cases.

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

Turn turn_of(const AnalyzedMove& reply, const std::string& command) {
  if (squashed(reply.move) == "resign") return {.resigns = true};
  // A vertex off this board is the referee's to refuse.
  if (const auto move = parse_move(reply.move, kMaxBoardSize))
    return {.move = *move, .win_rate = reply.win_rate};
  throw Forfeit(Ending::kProtocol, fmt::format("answered '{}' with '{}'", command, excerpt(reply.move)));
}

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
    const auto [seconds, count] = time_left_of(clock, clock_stands_in_);
    offer("time_left", fmt::format("{} {} {}", color_name(game.to_move()), seconds, count));
  }

  Turn choose(const Game& game, const GameClock& clock) override {
    const std::string_view color = color_name(game.to_move());
    const bool has_clock = clock.control().system != TimeSystem::kNone;
    const double seconds = has_clock ? clock.time_to_flag() + kWaitPastFlag : timeout_;
    const Ending if_late = has_clock ? Ending::kTime : Ending::kHang;
    for (const AnalysisDialect& dialect : kAnalysisDialects) {
      if (!commands_.contains(dialect.command)) continue;
      const std::string command = fmt::format("{} {}{}", dialect.command, color, dialect.interval);
      const gtp::Client::Reply reply = ask(command, seconds, if_late);
      if (reply.success) return turn_of(parse_analyzed_move(reply.text, dialect), command);
      commands_.erase(dialect.command);  // It may still have a move for a plainer request.
    }
    const std::string command = fmt::format("genmove {}", color);
    return turn_of({require(command, seconds, if_late)}, command);
  }

  void end_game(bool forfeited) override {
    if (forfeited) client_.reset();
  }

 private:
  void launch() {
    client_.emplace(command_, [this] { return stop_.load(); });
    const std::vector<std::string> names = words_of(ask("list_commands", timeout_).text);
    commands_ = {names.begin(), names.end()};
  }

  void set_up(const Game& game, const TimeControl& time) {
    moves_known_ = 0;
    const auto [width, height] = game.size();
    require(width == height ? fmt::format("boardsize {}", width)
                            : fmt::format("rectangular_boardsize {} {}", width, height),
            timeout_);
    require("clear_board", timeout_);
    tell_rules(game.rules());
    require(fmt::format("komi {}", game.komi()), timeout_);
    for (const ClockCommand& command : clock_commands(time)) {
      clock_stands_in_ = command.stands_in;
      if (offer(command.name, command.arguments)) break;
    }
    if (!game.board().empty()) place_handicap(game.board());
  }

  void tell_rules(const Rules& rules) {
    std::string name = format_rules(rules);
    if (rules.set != RuleSet::kCustom) std::ranges::replace(name, '-', '_');
    if (offer("kgs-rules", name)) return;
    // The nearest of those that KGS has.
    offer("kgs-rules", rules.counting == Counting::kTerritory ? "japanese"
                       : rules.allows_suicide                 ? "new_zealand"
                                                              : "chinese");
  }

  void place_handicap(const Board& board) {
    std::vector<std::string> stones;
    for (const Point point : board.points()) {
      if (board.at(point)) stones.push_back(format_point(point));
    }
    if (offer("set_free_handicap", fmt::to_string(fmt::join(stones, " ")))) return;
    if (const auto placed = offer("fixed_handicap", std::to_string(stones.size()))) {
      if (std::ranges::is_permutation(words_of(*placed), stones, {}, squashed, squashed)) return;
      require("clear_board", timeout_);  // It has other points in mind.
    }
    for (const std::string& stone : stones) require("play black " + stone, timeout_);
  }

  gtp::Client::Reply ask(const std::string& command, double seconds, Ending if_late = Ending::kHang) {
    try {
      return client_->ask(command, std::chrono::duration<double>(seconds));
    } catch (const gtp::ClientError& error) {
      const Ending ending = error.cause == Cause::kTimeout ? if_late
                            : error.cause == Cause::kCrash ? Ending::kCrash
                                                           : Ending::kProtocol;
      throw Forfeit(ending, excerpt(error.what()));
    }
  }

  std::string require(const std::string& command, double seconds, Ending if_late = Ending::kHang) {
    gtp::Client::Reply reply = ask(command, seconds, if_late);
    if (reply.success) return std::move(reply.text);
    throw Forfeit(Ending::kProtocol, fmt::format("refused '{}': {}", command, excerpt(reply.text)));
  }

  // For a command that an engine can play without. None if the engine lacks or refuses it.
  std::optional<std::string> offer(const std::string& name, const std::string& arguments) {
    if (!commands_.contains(name)) return std::nullopt;
    gtp::Client::Reply reply = ask(name + ' ' + arguments, timeout_);
    if (!reply.success) return std::nullopt;
    return std::move(reply.text);
  }

  std::string command_;
  double timeout_;
  const StopFlag& stop_;
  std::optional<gtp::Client> client_;
  std::set<std::string> commands_;
  std::size_t moves_known_ = 0;
  bool clock_stands_in_ = false;
};

// Reads "info move C3 visits 9 winrate 0.6 pv C3 D4 info move ...".
std::optional<double> win_rate_of(const std::string& move, const std::string& info_line) {
  std::istringstream words(info_line);
  std::optional<double> best;
  std::string candidate;
  for (std::string word; words >> word && word != "rootInfo";) {
    if (word == "move") words >> candidate;
    if (word != "winrate" || !(words >> word)) continue;
    if (squashed(candidate) == squashed(move)) return parse_number<double>(word);
    if (!best) best = parse_number<double>(word);
  }
  return best;
}

}  // namespace

std::unique_ptr<Contestant> make_hayago_contestant(const EngineOptions& options, const SharedEngine& shared,
                                                   const StopFlag& stop) {
  return std::make_unique<HayagoContestant>(options, shared, stop);
}

std::unique_ptr<Contestant> make_external_contestant(const std::string& command, double timeout,
                                                     const StopFlag& stop) {
  return std::make_unique<ExternalContestant>(command, timeout, stop);
}

AnalyzedMove parse_analyzed_move(const std::string& reply, const AnalysisDialect& dialect) {
  constexpr std::string_view kPlay = "play ";
  AnalyzedMove analyzed{reply};
  std::string last_info;
  std::istringstream lines(reply);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("info ")) last_info = line;
    if (line.starts_with(kPlay)) analyzed.move = trim(line.substr(kPlay.size()));
  }
  const std::optional<double> rate = win_rate_of(analyzed.move, last_info);
  if (rate && *rate >= 0 && *rate <= dialect.certain_win) analyzed.win_rate = *rate / dialect.certain_win;
  return analyzed;
}

}  // namespace hayago::match
