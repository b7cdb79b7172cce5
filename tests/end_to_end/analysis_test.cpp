// `hayago analysis`, as a client of KataGo's protocol sees it.
#include <doctest/doctest.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include <fstream>

#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

using nlohmann::json;

class AnalysisClient {
 public:
  explicit AnalysisClient(const std::string& flags = "")
      : engine("analysis --backend cpu --threads 1 --seed 1 --leaves-per-visit 4 " + flags) {}

  // On 5x5 with komi 0.5, unless the fields say otherwise.
  void query(const std::string& fields) {
    json query = json::parse(
        R"({"id":"q","moves":[],"rules":"chinese","komi":0.5,"boardXSize":5,"boardYSize":5,"maxVisits":10})");
    query.update(json::parse("{" + fields + "}"));
    engine.send(query.dump() + "\n");
  }
  json next() { return json::parse(engine.read_until("\n")); }
  json ask(const std::string& fields) {
    query(fields);
    return next();
  }

  EngineProcess engine;
};

// Black has the three columns on the left, and White the two on the right.
const std::string kWalls =
    R"("initialStones":[["B","C1"],["B","C2"],["B","C3"],["B","C4"],["B","C5"],["B","B3"],["B","A3"],
  ["W","D1"],["W","D2"],["W","D3"],["W","D4"],["W","D5"],["W","E3"]],"initialPlayer":"W",)";
const std::string kNine = R"("boardXSize":9,"boardYSize":9,)";
const std::string kEndless = R"("maxVisits":1e12,)";

TEST_CASE("analysis gives Black's view, unless asked for another") {
  AnalysisClient client("-human-model none.bin.gz -config none.cfg -override-config homeDataDir=/none");
  const std::string fields = kWalls + R"("maxVisits":100,"includeOwnership":true,"includeMovesOwnership":true,
    "includeOwnershipStdev":true,"includePVVisits":true,"analysisPVLen":1)";
  json answer = client.ask(fields);
  CHECK(answer["rootInfo"]["currentPlayer"] == "W");
  CHECK(answer["rootInfo"]["visits"] == 100);
  CHECK(answer["rootInfo"]["winrate"] > 0.8);
  CHECK(answer["rootInfo"]["scoreLead"] > 3);
  CHECK(answer["ownership"][0] > 0.8);
  CHECK(answer["ownership"][3] < 0);
  CHECK(answer["ownershipStdev"].size() == 25);
  json& best = answer["moveInfos"][0];
  CHECK(best["ownership"][0] > 0.8);
  CHECK(best["pv"].size() == 2);
  CHECK(best["pvVisits"][0] == best["visits"]);

  answer = client.ask(
      fields + R"(,"overrideSettings":{"reportAnalysisWinratesAs":"SIDETOMOVE","wideRootNoise":0.04})");
  CHECK(answer["rootInfo"]["winrate"] < 0.2);
  CHECK(answer["rootInfo"]["scoreLead"] < -3);
  CHECK(answer["ownership"][0] < -0.8);
}

TEST_CASE("analysis passes in a finished Japanese game, and gives its count") {
  json fields = json::parse(R"({"boardXSize":9,"boardYSize":9,"rules":"japanese","komi":8.5,"maxVisits":5})");
  for (const char row : std::string("123456789")) {
    fields["initialStones"].push_back({"B", std::string{'E', row}});
    fields["initialStones"].push_back({"W", std::string{'F', row}});
  }
  for (const char* stone : {"B3", "C5", "B7"}) fields["initialStones"].push_back({"B", stone});
  for (const char* stone : {"H3", "H5", "H7"}) fields["initialStones"].push_back({"W", stone});
  fields["moves"].push_back({"W", "pass"});
  const std::string text = fields.dump();
  json answer = AnalysisClient().ask(text.substr(1, text.size() - 2));
  CHECK(answer["moveInfos"][0]["move"] == "pass");
  CHECK(answer["rootInfo"]["scoreLead"] == 0.5);
  CHECK(answer["rootInfo"]["winrate"] == 1);
}

TEST_CASE("the policy starts at the top left, ends with the pass, and marks illegal points") {
  // White has taken a ko at A5, and E1 would be suicide.
  const json policy = AnalysisClient().ask(R"j("includePolicy":true,"moves":[["W","(0,0)"]],
    "initialStones":[["B","B5"],["B","A4"],["W","C5"],["W","B4"],["W","D1"],["W","E2"]])j")["policy"];
  REQUIRE(policy.size() == 26);
  std::vector<int> illegal;
  double sum = 0;
  for (int i = 0; i < 26; ++i) policy[i] == -1 ? illegal.push_back(i) : void(sum += policy[i].get<double>());
  CHECK(illegal == std::vector{0, 1, 2, 5, 6, 19, 23, 24});
  CHECK(sum == doctest::Approx(1));
}

TEST_CASE("the policy is the network's own, whatever is avoided and however wide the search") {
  AnalysisClient client;
  const std::string fields =
      kNine + R"("maxVisits":1,"includePolicy":true,"moves":[["B","E5"],["W","pass"]])";
  const json policy = client.ask(fields)["policy"];
  CHECK(policy.back() < 0.05);
  CHECK(client.ask(fields + R"(,"avoidMoves":[{"player":"B","moves":["C3","E3","pass"],"untilDepth":1}],
    "overrideSettings":{"wideRootNoise":1})")["policy"] == policy);
}

TEST_CASE("the moves' visits add up to the root's, which names its playouts and both leads") {
  AnalysisClient client("--leaf-playouts 1");
  for (const int visits : {1, 7}) {
    json answer =
        client.ask(kNine + R"("overrideSettings":{"wideRootNoise":1},"maxVisits":)" + std::to_string(visits));
    int sum = 0;
    for (const json& move : answer["moveInfos"]) {
      CHECK(move["visits"] > 0);
      sum += move["visits"].get<int>();
    }
    CHECK(sum == visits);
    CHECK(answer["rootInfo"]["visits"] == visits);
    CHECK_FALSE(answer["rootInfo"].contains("thisHash"));
    if (visits == 1) continue;
    CHECK(answer["rootInfo"]["playouts"] > 0);
    CHECK((answer["rootInfo"].contains("networkLead") && answer["rootInfo"].contains("playoutLead")));
  }
}

TEST_CASE("a region of low points gets the best of them, and not the pass") {
  json answer = AnalysisClient().ask(kNine + R"("komi":7,"moves":[["B","E5"]],"maxVisits":15,
    "allowMoves":[{"player":"W","moves":["A1","B2","pass"],"untilDepth":1}])");
  CHECK(answer["moveInfos"][0]["move"] == "B2");
}

TEST_CASE("a rectangle, a retaken ko, a suicide, a group tax and a button are analysed") {
  AnalysisClient client;
  CHECK(
      client
          .ask(R"("boardXSize":13,"boardYSize":9,"moves":[["B","N9"]],"maxVisits":1,"includeOwnership":true)")
              ["ownership"]
          .size() == 117);
  const std::string ko =
      R"("initialStones":[["B","B5"],["B","A4"],["W","C5"],["W","B4"],["W","D1"],["W","E2"]],)";
  CHECK(client.ask(ko + R"("moves":[["W","A5"],["B","B5"]])")["turnNumber"] == 2);
  CHECK(client.ask(ko + R"("moves":[["B","E1"]])")["rootInfo"]["currentPlayer"] == "W");

  // Black has one group, and White two.
  json stones;
  const std::string rows =
      ".O.OXO.O."
      "OOOOXOOOO"
      "XXXXXXXXX"
      ".X.X.X.X.";
  for (int i = 0; i < 36; ++i) {
    if (rows[i] != '.')
      stones.push_back(
          {rows[i] == 'X' ? "B" : "W", "(" + std::to_string(i % 9) + "," + std::to_string(i / 9) + ")"});
  }
  const auto lead = [&](const std::string& fields) {
    return client.ask(R"("boardXSize":9,"boardYSize":4,"initialStones":)" + stones.dump() + "," +
                      fields)["rootInfo"]["scoreLead"];
  };
  CHECK(lead(R"("rules":"chinese")") == 3.5);
  CHECK(lead(R"("rules":"stone_scoring")") == 5.5);
  CHECK(lead(R"("rules":"aga-button","moves":[["W","pass"]])") == 3);
}

TEST_CASE("KataGo's config file is read, and flags and queries override it") {
  const TemporaryFolder folder;
  folder.write("more.cfg", "maxVisits = 7\nnnMaxBatchSize = 8\n");
  const std::string config = folder.write(
      "a.cfg", "# Mine\r\nreportAnalysisWinratesAs = SIDETOMOVE # or BLACK\r\n@include \"more.cfg\"\r\n");
  const std::string fields = kWalls + R"("maxVisits":null)";
  AnalysisClient client("-config " + config);
  json answer = client.ask(fields);
  CHECK(answer["rootInfo"]["scoreLead"] < 0);
  CHECK(answer["rootInfo"]["visits"] == 7);
  CHECK(client.engine.errors().find("no effect: nnMaxBatchSize\n") != std::string::npos);

  answer = client.ask(fields + R"(,"overrideSettings":{"maxVisits":"3","maxTime":"1e3","maxVisitz":1})");
  CHECK(answer["field"] == "overrideSettings");
  CHECK(answer["warning"].get<std::string>().ends_with(": maxVisitz"));
  CHECK(client.next()["rootInfo"]["visits"] == 3);
  CHECK(AnalysisClient("-override-config reportAnalysisWinratesAs=BLACK -config " + config)
            .ask(fields)["rootInfo"]["scoreLead"] > 0);
  CHECK(AnalysisClient("-config " + folder.write("bad.cfg", "maxVisits = many").string()).engine.wait() == 2);
}

TEST_CASE("a turn with a time limit starts once it has a thread to itself") {
  AnalysisClient client;
  CHECK(
      client.ask(kEndless + R"("moves":[["B","C3"]],"analyzeTurns":[0,1],"overrideSettings":{"maxTime":1000},
    "firstReportDuringSearchAfter":0.01)")["isDuringSearch"] == true);
  client.query(R"("action":"terminate_all")");
  client.next();
  CHECK(client.next().dump() == R"({"id":"q","isDuringSearch":false,"noResults":true,"turnNumber":1})");
  CHECK(client.next()["rootInfo"]["visits"] > 0);
}

TEST_CASE("turns are answered by priority, also after the input has ended") {
  AnalysisClient client;
  client.query(
      R"("moves":[["B","C3"],["W","C2"],["B","B2"],["W","D2"],["B","D3"],["W","pass"]],"maxVisits":40,
    "analyzeTurns":[0,1,2,3,4,5,6],"priorities":[-4611686018427387904,9,9,9,9,9,4611686018427387904])");
  client.engine.close_input();
  std::vector<int> turns;
  for (int i = 0; i < 7; ++i) turns.push_back(client.next()["turnNumber"]);
  CHECK(turns.back() == 0);
  CHECK(std::ranges::is_permutation(turns, std::vector{0, 1, 2, 3, 4, 5, 6}));
  CHECK(client.engine.wait() == 0);
}

TEST_CASE("moves can be avoided and allowed, and mirror images share a hash") {
  AnalysisClient client;
  json allowed =
      client.ask(R"("moves":[["B","B3"]],"allowMoves":[{"player":"W","moves":["A1","C3"],"untilDepth":1}],
    "avoidMoves":[{"player":"W","moves":["C3"],"untilDepth":1}])");
  REQUIRE(allowed["moveInfos"].size() == 1);
  CHECK(allowed["moveInfos"][0]["move"] == "A1");
  json mirrored = client.ask(R"("moves":[["B","D3"]])");
  CHECK(mirrored["rootInfo"]["symHash"] == allowed["rootInfo"]["symHash"]);
  CHECK(mirrored["rootInfo"]["hayagoHash"] != allowed["rootInfo"]["hayagoHash"]);
  CHECK(client.ask(R"("initialStones":[["B","D3"]])")["rootInfo"]["symHash"] !=
        allowed["rootInfo"]["symHash"]);
}

TEST_CASE("a pondering query reports until it is terminated, and holds nobody up") {
  AnalysisClient client;
  CHECK(client.ask(kEndless +
                   R"("id":"ponder","priority":100,"reportDuringSearchEvery":0.01)")["isDuringSearch"] ==
        true);
  const auto next_final = [&] {
    json answer = client.next();
    while (answer.value("isDuringSearch", false)) answer = client.next();
    return answer;
  };
  client.query(kEndless + R"("id":"timed","overrideSettings":{"maxTime":0.01})");
  CHECK(next_final()["id"] == "timed");
  const std::string terminate = R"({"action":"terminate","id":"t","terminateId":"ponder"})";
  client.engine.send(terminate + "\n");
  CHECK(next_final().dump() == terminate);
  CHECK(next_final()["rootInfo"]["visits"] > 0);
}

TEST_CASE("every terminated turn gets one answer") {
  AnalysisClient client("-quit-without-waiting");
  client.query(kEndless +
               R"("moves":[["B","C3"],["W","C2"],["B","B2"],["W","D2"]],"analyzeTurns":[0,1,2,3,4])");
  client.engine.send(R"({"id":"t","action":"terminate_all","turnNumbers":[4]})"
                     "\n");
  CHECK(client.next()["id"] == "t");
  CHECK(client.next().dump() == R"({"id":"q","isDuringSearch":false,"noResults":true,"turnNumber":4})");
  client.engine.close_input();
  CHECK(std::ranges::count(client.engine.read_to_end(), '\n') == 4);
  CHECK(client.engine.wait() == 0);
}

TEST_CASE("a client may send all its queries before it reads") {
  const TemporaryFolder folder;
  const std::string pipe = folder.path() / "queries";
  REQUIRE(mkfifo(pipe.c_str(), S_IRWXU) == 0);
  AnalysisClient client("< '" + pipe + "'");
  std::ofstream queries(pipe);  // Unlike `send`, it waits while the pipe is full.
  constexpr int kQueries = 20;  // They and their echoes are far more than the pipes hold.
  const std::string echo = R"({"action":"clear_cache","id":")" + std::string(60'000, 'x') + "\"}\n";
  for (int i = 0; i < kQueries; ++i) queries << echo;
  queries.close();
  CHECK(client.engine.read_to_end().size() == kQueries * echo.size());
}

TEST_CASE("analysis ends when its client has gone") {
  AnalysisClient client;
  client.query(kEndless + R"("id":"ponder")");
  client.engine.close_input();
  client.engine.close_output();
  CHECK(client.engine.wait() == 0);
}

TEST_CASE("a bad query gets an error with its id and field, and the next one its answer") {
  AnalysisClient client;
  for (const auto& [field, value] : std::initializer_list<std::pair<std::string, std::string>>{
           {"moves", R"([["B","F1"]])"},
           {"moves", R"([["X","A1"]])"},
           {"moves", R"j([["B","(5,0)"]])j"},
           {"moves", "null"},
           {"rules", R"("martian")"},
           {"komi", R"("7")"},
           {"boardXSize", "26"},
           {"boardYSize", "26"},
           {"analyzeTurns", "[1]"},
           {"maxVisits", "0"},
           {"priority", "1.5"},
           {"priorities", "[1,2]"},
           {"includePolicy", "1"},
           {"initialStones", R"([["B","A1"],["W","A2"],["W","B1"]])"},
           {"avoidMoves", R"([{"player":"B"}])"},
           {"whiteHandicapBonus", R"("2N")"},
           {"overrideSettings", "[]"},
           {"action", R"("dance")"}}) {
    json answer = client.ask(json(field).dump() + ":" + value);
    CHECK_MESSAGE((answer.contains("error") && answer["id"] == "q" && answer["field"] == field),
                  answer.dump());
  }
  CHECK(client.ask(R"("moves":[["B","C3"],["W","c3"]])")["error"] == "Illegal move 1: C3");
  for (const std::string& line :
       {std::string("{\"id\":\"\xff"), std::string("[]"), std::string("{}"), std::string(70'000, '1'),
        R"({"id":"q","action":"clear_cache","x":)" + std::string(30'000, '[') + std::string(30'000, ']') +
            "}"}) {
    client.engine.send("\r\n" + line + "\r\n");
    CHECK(client.next().contains("error"));
  }
  CHECK(client.ask(R"("maxVisitz":1)")["field"] == "maxVisitz");
  CHECK(client.next()["rootInfo"]["visits"] == 10);
  CHECK(client.ask(R"("action":"query_version")")["version"] == "1.15.0");
  CHECK(client.ask(R"("action":"clear_cache")")["action"] == "clear_cache");
}

}  // namespace
}  // namespace hayago::test
