// KataGo's networks and flags, and the user's own config file, in each subcommand.
#include "tests/support/outside_network.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

// A home with a network in it, for the engines that start while it lasts.
class Home {
 public:
  Home() {
    std::filesystem::create_directories(folder.path() / ".config/hayago");
    folder.write("net.bin", OutsideFile({}).bytes);
    setenv("HOME", folder.path().c_str(), 1);
    setenv("XDG_CONFIG_HOME", "", 1);
  }
  Home(const Home&) = delete;
  Home& operator=(const Home&) = delete;
  ~Home() {
    setenv("HOME", real_home_.c_str(), 1);
    setenv("XDG_CONFIG_HOME", "/nonexistent", 1);
  }

  void configure(std::string_view text) const { folder.write(".config/hayago/hayago.cfg", text); }

  TemporaryFolder folder;

 private:
  std::string real_home_ = std::getenv("HOME") != nullptr ? std::getenv("HOME") : "/";
};

// Its output and its messages.
std::string run_to_end(const std::string& arguments, int status = 0, std::string_view input = "") {
  EngineProcess engine(arguments);
  engine.send(input);
  engine.close_input();
  const std::string output = engine.read_to_end();
  INFO(arguments << ": " << engine.errors());
  CHECK(engine.wait() == status);
  return output + engine.errors();
}

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST_CASE("a client can start Hayago as it would KataGo") {
  const Home home;
  home.folder.write("gtp.cfg", "rules = japanese\nmaxVisits = 500\nmaxTime = 1e20\nlogDir = logs\n");
  EngineProcess engine(
      "gtp -model '~/net.bin' -config ~/gtp.cfg -override-config maxVisits=6 --backend cpu --size 5");
  CHECK(mentions(engine.ask("kata-get-rules"), "TERRITORY"));
  CHECK(engine.ask("genmove b").starts_with("= "));
  CHECK(mentions(engine.ask("gomill-explain_last_move"), " 6 visits"));
  CHECK_FALSE(mentions(engine.ask("kata-raw-nn 0"), "noResult 0.000000"));
  CHECK(mentions(engine.errors(), "no effect: logDir\n"));
  CHECK(mentions(engine.errors(), "using the network random-net in "));

  const std::string answers =
      run_to_end("analysis -model ~/net.bin -analysis-threads 12 --backend cpu", 0,
                 R"({"id":"a","action":"query_models"})"
                 "\n"
                 R"({"id":"b","moves":[],"rules":"aga","boardXSize":5,"boardYSize":4,"maxVisits":7})"
                 "\n");
  CHECK(mentions(answers, R"("internalName":"random-net")"));
  CHECK(mentions(answers, R"("networkLead")"));
  CHECK(mentions(run_to_end("analysis -model absent.bin.gz", 1), "absent.bin.gz"));
}

TEST_CASE("KataGo's two limits on visits both hold, and an override can undo a setting") {
  const Home home;
  home.folder.write("gtp.cfg", "maxVisits = 500\nmaxPlayouts = 900\nmaxTime = 5\nallowResignation = false\n");
  const auto settings = [](const std::string& flags) {
    return run_to_end("--backend cpu -config '~/gtp.cfg' " + flags, 0,
                      "hayago-param visits\nhayago-param seconds\nhayago-param resign-threshold\n");
  };
  CHECK(settings("") == "= 500\n\n= 5\n\n= 0\n\n");
  CHECK(settings("-override-config maxVisits=1e15,maxTime=1e20,allowResignation=true") ==
        "= 900\n\n= auto\n\n= 0.1\n\n");
  CHECK(mentions(run_to_end("-override-config allowResignation=never", 2), "true or false"));
  CHECK(mentions(run_to_end("solve -model net.bin", 2), "'-model'"));
}

TEST_CASE("the user's config file names the network for play and study") {
  const Home home;
  home.configure("network = ../../net.bin\nbackend = cpu\nvisits = 9\n");
  const auto ask = [](const std::string& flags) { return run_to_end(flags, 0, "hayago-param visits\n"); };
  CHECK(mentions(ask(""), "random-net"));
  CHECK(ask("--network built-in") == "= 9\n\n");
  CHECK(ask("--no-config --backend cpu") == "= unlimited\n\n");
  home.folder.write("bot.cfg", "visits = 8");
  CHECK(ask("--config ~/bot.cfg").starts_with("= 8\n\nhayago: using the network random-net"));
  CHECK(mentions(run_to_end("--version"), "net.bin"));
  home.folder.write("game.sgf", "(;SZ[5]KM[7];B[cc];W[bb])");
  CHECK(mentions(run_to_end("review ~/game.sgf --visits 2"), "random-net"));
  const auto tables = run_to_end("bench --size 5 --seconds 0.001 --backend auto");
  CHECK(mentions(tables, "random-net"));
  CHECK(mentions(tables, "Whole search"));
  CHECK(mentions(tables, "net.bin'\n"));  // In the command to play with.

  home.configure("network = ~/net.bin\nvists = 9\n");
  CHECK(mentions(run_to_end("", 2), "hayago.cfg:2: unknown option 'vists'"));
  CHECK(mentions(run_to_end("--help"), "--no-config"));
}

TEST_CASE("a match takes an outside network only from its flags, and self-play never") {
  const Home home;
  home.configure("no such option\n");
  const std::string match =
      "match --backend cpu --size 4 --games 2 --max-moves 4 --visits 2 --out ~/match "
      "--player 'big=-model ~/net.bin' --player 'ranked=-model ~/net.bin --rank 20k'";
  run_to_end(match);
  const std::string stored = file_contents(home.folder.path() / "match/match.json");
  CHECK(mentions(stored, "network: random-net"));
  CHECK(mentions(stored, "network: format"));  // The built-in one plays the ranks.
  CHECK(mentions(run_to_end("match --out ~/match"), "2 games played, 0 to play"));
  CHECK(mentions(run_to_end("selfplay --backend cpu --network ~/net.bin --games 1 --out games", 2),
                 "Hayago's own"));
}

}  // namespace
}  // namespace hayago::test
