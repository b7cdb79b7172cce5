// Reading and writing SGF.
#include "engine/go/sgf/sgf.hpp"

#include <doctest/doctest.h>

#include "engine/go/handicap.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/skip.hpp"

namespace hayago::test {
namespace {

std::string moves_of(const Game& game) {
  std::string text;
  for (const auto [color, played] : game.moves()) {
    text.append(text.empty() ? "" : " ").append(1, color_letter(color)).append(format_move(played));
  }
  return text;
}

std::string moves_in(std::string_view text) { return moves_of(read_sgf(text).game); }

std::string error_in(std::string_view text) {
  try {
    read_sgf(text);
  } catch (const SgfError& error) {
    return error.what();
  }
  return "none";
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_CASE("one game loads alike however it is written") {
  for (const std::string_view text : {
           "(;SZ[9];B[cg];W[];B[ia])",
           "\xEF\xBB\xBF(\r\n;SZ[9:9]\r\n;B [cg]\r\n;W[tt];B[ ia ])\r\n",
           "From: a friend (who won)\n\n(;SZ[9];B[cg];W[];B[ia])\n-- \nbye :)",
           "(;SiZe[9]PRIVATE[x];Black[cg];White[];Black[ia])",
           "(;SZ[9](;B[cg](;W[];B[ia])(;W[aa]))(;B[bb]))",
           "(;SZ[9];B[cg];W[];B[ia])(;SZ[13];B[aa])",
           "(;SZ[9];B[C3];W[Pass];B[J9])",
           R"((;SZ[9]C[a \] (;B[aa\]) \\];B[cg];W[];B[ia]))",
       }) {
    CAPTURE(text);
    CHECK(moves_in(text) == "BC3 Wpass BJ9");
  }
  CHECK(moves_in("(;SZ[21];B[tt])") == "BU2");
}

TEST_CASE("text in any encoding is skipped safely") {
  for (const std::string_view comment : {
           "\x95\x5C",               // Shift-JIS, ending in the byte of a backslash.
           "\x83\x5D",               // Ending in the byte of a bracket.
           "\x83\x5D\x83\x5D) ok",   // And in the middle.
           "\xB1\x5D\xB1\x5C\\] x",  // GBK.
           "\x95\x5C\x5C",           // Escaped byte by byte.
           "caf\xE9",                // Latin-1, or a character cut in half.
           "[caf\xE9\\] x",
           "\xE8\xA1\xA8\\];B[aa\\]",  // UTF-8, in which an escape is always one.
       }) {
    std::string text = "(";
    for (const char* node : {";SZ[9]", ";B[cg]", ";W[ia]"})
      text.append(node).append("C[").append(comment) += ']';
    CAPTURE(text);
    CHECK(moves_in(text + ')') == "BC3 WJ9");
  }
  for (const bool big_endian : {false, true}) {
    const std::u16string_view text = u"\uFEFF(;SZ[9]PB[\u5D5D\u00E9\U0001F600];B[cg])";
    for (const std::u16string_view form : {text}) {
      const SgfGame record = read_sgf(utf16(form, big_endian));
      CHECK(moves_of(record.game) == "BC3");
      CHECK(record.info.black_name == "\u5D5D\u00E9\U0001F600");
    }
  }
}

TEST_CASE("komi, rules and handicap") {
  const auto komi = [](const std::string& value) {
    return read_sgf(std::string("(;KM[").append(value).append("])"), {.komi = 5}).game.komi();
  };
  CHECK(komi("6,5") == 6.5);
  CHECK(komi(" +6.50 ") == 6.5);
  CHECK(komi("-3") == -3);
  CHECK(komi("375") == 7.5);
  CHECK(komi("650") == 6.5);
  CHECK(komi("375.0") == 375);
  CHECK(komi("") == 5);
  CHECK(read_sgf("(;RU[Japanese])").game.rules().set == RuleSet::kJapanese);
  CHECK(read_sgf("(;RU[Martian])", {.rules = Rules::of(RuleSet::kAga)}).game.rules().set == RuleSet::kAga);

  const Game game = read_sgf("(;HA[2];AB[dp][pd])").game;
  CHECK(game.handicap() == 2);
  CHECK(game.to_move() == kWhite);
  CHECK(read_sgf("(;HA[4]AB[aa]AW[bb])").game.handicap() == 4);
}

TEST_CASE("a record with no komi gets the usual one for its rules and handicap") {
  const std::pair<const char*, double> cases[] = {
      {"", 7.5},      {"RU[Japanese]", 6.5},           {"RU[NZ]", 7}, {"KM[six]", 7.5}, {"HA[1]", 0.5},
      {"HA[2]", 0.5}, {"AB[dd][pp];W[dp];AE[dd]", 0.5}};
  for (const auto& [properties, komi] : cases) {
    INFO(std::string(properties));
    const SgfGame record = read_sgf(std::string("(;") + properties + ")", {.komi = std::nullopt});
    CHECK(record.game.komi() == komi);
    CHECK(record.assumed.komi);
    for (const Game& earlier : record.earlier) CHECK(earlier.komi() == komi);
  }
  CHECK_FALSE(read_sgf("(;KM[0])", {.komi = std::nullopt}).assumed.komi);
}

TEST_CASE("a handicap that comes with no stones goes on the star points, unless Black plays them") {
  const SgfGame record = read_sgf("(;HA[4]AB[];W[qf];B[nc])");
  Game expected(19);
  expected.place_handicap(fixed_handicap(19, 4));
  CHECK(record.game.start_board() == expected.board());
  CHECK(record.assumed.handicap_stones);
  CHECK(record.warnings.size() == 1);
  CHECK_FALSE(read_sgf(write_sgf(record_game(record.game, record))).assumed.handicap_stones);
  const SgfGame played = read_sgf("(;HA[2];B[dd];B[pp];W[dp])", {.before_move = 1});
  CHECK(played.game.board().empty());
  CHECK(read_sgf(write_sgf(record_game(played.game, played))).game.board().empty());
  CHECK(read_sgf("(;HA[2];AB[aa][bb];W[dp])").game.board().stone_count(kBlack) == 2);
}

TEST_CASE("a retaken ko and a suicide are played, with a warning") {
  const SgfGame ko = read_sgf("(;SZ[4:3]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb];B[aa])");
  CHECK(ko.game.board() == parse_diagram("X X O .\n X O . O\n . X O ."));
  CHECK(
      ko.warnings ==
      std::vector<std::string>{
          "line 1: W[bb] (move 2, white B2) is illegal: it retakes a ko at once; it is played all the same"});
  const SgfGame suicide = read_sgf("(;SZ[3]AW[ba][ab];B[aa])");
  CHECK(suicide.game.board() == suicide.game.start_board());
  CHECK(suicide.game.prisoners(kWhite) == 1);
  CHECK(suicide.warnings.size() == 1);
}

TEST_CASE("setup stones, in lists and in mid-game") {
  const Game game = read_sgf("(;AB[aa:bb]AW[dc:dd]SZ[4];B[ca];AE[ab]AW[aa]PL[B])").game;
  CHECK(game.board() == parse_diagram("O X X .\n . X . .\n . . . O\n . . . O"));
  CHECK(game.to_move() == kBlack);
  const SgfGame record = read_sgf("(;SZ[9]AB[ee];W[aa];B[bb];AE[aa];AW[cc];W[dd];AB[ff])");
  REQUIRE(record.earlier.size() == 2);
  CHECK(moves_of(record.earlier[0]) == "WA9 BB8");
  CHECK(moves_of(record.earlier[1]) == "WD6");
}

TEST_CASE("loading stops before a move number, with that move's colour to play") {
  constexpr std::string_view kText = "(;SZ[9]AB[ee];W[aa];B[bb];B[cc];W[cc])";
  CHECK(read_sgf(kText, {.before_move = 1}).game.board().stone_count(kBlack) == 1);
  CHECK(read_sgf(kText, {.before_move = 1}).game.to_move() == kWhite);
  const Game game = read_sgf(kText, {.before_move = 3}).game;
  CHECK(moves_of(game) == "WA9 BB8");
  CHECK(game.to_move() == kBlack);
}

TEST_CASE("errors name the cause and the line") {
  CHECK(error_in("") == "no SGF game was found: one starts with \"(;\"");
  CHECK(error_in("(;SZ[9]\n;B[aa]\r\n;W[aa])") ==
        "line 3: W[aa] (move 2, white A9) is illegal: the point is occupied");
  CHECK(error_in("(;SZ[9]\r;B[rs])") == "line 2: B[rs] is not a point of a 9x9 board");
  CHECK(error_in("(;SZ[19:26])") == "line 1: SZ[19:26] is not a board of 2 to 25 lines each way");
  CHECK(error_in("(;GM[3])") == "line 1: GM[3] is not a game of Go");
  CHECK(error_in("(;B[x\ny])") == "line 1: B[x?y] is not a point of a 19x19 board");
  CHECK(error_in("(;AB[aa]AW[ab][ba])") ==
        "line 1: AW[ba] ends a setup in which the stone on A19 has no liberty");
  CHECK(error_in("(;B[aa]\n;W[bb]\n") == "line 2: the record ends before its closing parenthesis");
  CHECK(error_in("(;\nC[open\n\n)") == "line 2: a value lacks its closing bracket");
  CHECK(error_in("(;B=[aa])") == "line 1: expected a property such as B[dd], found \"B=[aa])\"");
  CHECK(error_in("(;B[aa]);W[bb])") == "line 1: a node follows the end of the game");
}

TEST_CASE("nesting and length have limits") {
  const auto nested = [](int depth) { return repeated("(;", depth).append(repeated(")", depth)); };
  CHECK(error_in(nested(kMaxSgfNesting)) == "none");
  CHECK(error_in(nested(kMaxSgfNesting + 1)) == "line 1: variations are nested more than 100000 deep");
  CHECK(error_in(std::string("(;AB").append(repeated("[aa]", kMaxSgfItems))) ==
        "line 1: the game has more than 2000000 nodes and values");
  CHECK_THROWS_WITH_AS(read_sgf_file("missing.sgf"), "cannot read missing.sgf: No such file or directory",
                       SgfError);
  CHECK_THROWS_WITH_AS(read_sgf_file("."), "cannot read .: Is a directory", SgfError);
  CHECK_THROWS_WITH_AS(read_sgf_file("/dev/zero"), "cannot read /dev/zero: it has more than 256 MiB",
                       SgfError);
}

TEST_CASE("a collection goes on after a bad game") {
  std::vector<std::string> events;
  read_sgf_collection(
      "(;SZ[9]RE[B+R];B[aa])\n(;SZ[9];B[zz])\n(;SZ[5]RE[0];W[aa])\n",
      [&](const SgfGame& record) { events.push_back(moves_of(record.game) + record.info.result); },
      [&](const SgfError& error) { events.emplace_back(error.what()); });
  CHECK(events == std::vector<std::string>{"BA9B+R", "line 2: B[zz] is not a point of a 9x9 board", "WA50"});
}

TEST_CASE("a game that is cut off costs a collection no other") {
  std::vector<std::string> events;
  read_sgf_collection(
      "(;SZ[9];B[aa];W\n(;SZ[9];B[bb])\n(;SZ[9];B[cc]\n(;SZ[9];B[dd])\n(;SZ[9];B[e",
      [&](const SgfGame& record) { events.push_back(moves_of(record.game)); },
      [&](const SgfError& /*error*/) { events.emplace_back("skipped"); });
  CHECK(events == std::vector<std::string>{"skipped", "BB8", "skipped", "BD6", "skipped"});
}

TEST_CASE("what is written reads back") {
  Game game(9, 0.5, Rules::of(RuleSet::kAga));
  game.place_handicap(fixed_handicap(9, 2));
  play(game, "E5 pass b");
  const GameInfo info{.black_name = "a]b\\", .white_name = "\u9ED2", .result = "W+R", .comment = "one\ntwo"};
  const std::string text = write_sgf(record_game(game, info, {"[55%]"}));
  CHECK(text ==
        "(;FF[4]GM[1]CA[UTF-8]AP[Hayago]SZ[9]KM[0.5]RU[AGA]HA[2]PB[a\\]b\\\\]PW[\u9ED2]RE[W+R]C[one\ntwo]AB["
        "cg][gc]PL["
        "W]\n"
        ";W[ee]C[[55%\\]];B[];PL[B])\n");
  const SgfGame record = read_sgf(text);
  CHECK(record.info == info);
  CHECK(write_sgf(record_game(record.game, record)) == text);

  CHECK(read_sgf(write_sgf(record_game(game, GameInfo{.black_name = "a\n\x95\x5C"}))).info.black_name ==
        "a \uFFFD\\");
  CHECK(read_sgf("(;C[soft\\\r\nbreak\r\nhard])").info.comment == "softbreak\nhard");
}

TEST_SUITE("outside") {
  TEST_CASE("other programs' files load, unless they are wrong on purpose") {
    const auto folder = outside_suite("sgf");
    if (!folder) return;
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
      if (entry.path().extension() != ".sgf") continue;
      ++files;
      const std::string name = entry.path().filename().string();
      const std::string error = error_in(read_sgf_file(entry));
      INFO(name, ": ", error);
      CHECK((error != "none") == (name.find("invalid") != std::string::npos));
    }
    CHECK(files > 0);
  }

  TEST_CASE("unusual games load, also past an illegal ko capture") {
    const auto folder = outside_suite("unusual-games");
    if (!folder) return;
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
      ++files;
      const std::string name = entry.path().filename().string();
      const std::string error = error_in(read_sgf_file(entry));
      INFO(name, ": ", error);
      CHECK(error == "none");
    }
    CHECK(files > 0);
  }
}

}  // namespace
}  // namespace hayago::test
