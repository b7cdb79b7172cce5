// Records and rules as servers, editors and people write them.
#include <doctest/doctest.h>

#include "engine/go/sgf/sgf.hpp"
#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

using Lines = std::vector<std::string>;

SgfGame with_root(const std::string& properties) {
  return read_sgf("(;" + properties + ";B[cc])", {.komi = 5});
}

TEST_CASE("komi is read in each server's unit") {
  const std::pair<const char*, double> cases[] = {{"AP[foxwq]KM[50]", 0.5},
                                                  {"AP[GNU Go:3.8]KM[50]AP[foxwq]", 0.5},
                                                  {"AP[foxwq]KM[25]", 0.5},
                                                  {"AP[foxwq]KM[375]", 7.5},
                                                  {"AP[foxwq]KM[-650]", -6.5},
                                                  {"AP[foxwq]KM[7]", 7},
                                                  {"AP[foxwq]KM[6.5]", 6.5},
                                                  {"KM[50]", 50},
                                                  {"KM[3.75]RU[Chinese]", 7.5},
                                                  {"KM[2.75]", 5.5},
                                                  {"KM[3.5]RU[Chinese]", 3.5},
                                                  {"KM[3.75]RU[Japanese]", 3.75},
                                                  {"KO[6.5]", 6.5},
                                                  {"KO[3.75]", 7.5},
                                                  {"KO[6.5]KM[0]", 0},
                                                  {"KO[cf]", 5},
                                                  {"KM[6.5 points]", 6.5},
                                                  {"Km[4]", 4},
                                                  {"Komi[4]", 4}};
  for (const auto& [properties, komi] : cases) {
    const SgfGame record = with_root(properties);
    INFO(std::string(properties));
    CHECK(record.game.komi() == komi);
    CHECK(record.warnings.empty());
    CHECK(read_sgf(write_sgf(record_game(record.game, record))).game.komi() == komi);
  }
  CHECK(read_sgf(write_sgf(record_game(Game(9, 3.75)))).game.komi() == 3.75);
}

TEST_CASE("the size is found in any case, and with no first semicolon") {
  for (const char* text :
       {"(;Sz[9])", "(;sz[9])", "(;Size[9])", "(TE[x]SZ[9]\n;B[aa])", "( SZ[9](;B[aa]))"}) {
    CHECK(read_sgf(text).game.size() == 9);
  }
}

TEST_CASE("a bad value that the game can do without is a warning") {
  const std::pair<const char*, const char*> cases[] = {
      {"PL[X]", "line 1: PL[X] is not a colour; it is ignored"},
      {"KM[+-5]", "line 1: KM[+-5] is not a komi from -1000 to 1000; it is ignored"},
      {"KM[nan]", "line 1: KM[nan] is not a komi from -1000 to 1000; it is ignored"},
      {"\nKM[1e300]", "line 2: KM[1e300] is not a komi from -1000 to 1000; it is ignored"},
      {"HA[-1]", "line 1: HA[-1] is not a number of handicap stones; it is ignored"},
      {"GM[Go]", "line 1: GM[Go] is not the number of a game; taking it for Go"},
      {"RU[Martian]", "line 1: RU[Martian] is not a known rule set; using chinese rules"},
      {"CA[Martian]PB[é]", "line 1: CA[Martian] is not an encoding that this file can have; it is ignored"},
      {"CA[UTF-16]PB[é]", "line 1: CA[UTF-16] is not an encoding that this file can have; it is ignored"}};
  for (const auto& [properties, warning] : cases) {
    const SgfGame record = with_root(properties);
    CHECK(record.warnings == Lines{warning});
    CHECK(record.game.moves().size() == 1);
    CHECK(record.game.komi() == 5);
  }
}

TEST_CASE("text is decoded by the byte-order mark or CA") {
  const std::pair<const char*, const char*> cases[] = {
      {"PB[Jos\xE9]", "José"},
      {"PB[José]", "José"},
      {"CA[Latin-1]PB[Jos\xE9]", "José"},
      {"PB[\xBA\xDA\xB7\xBD]CA[GB18030]", "黑方"},
      {"CA[gb2312]PB[\xD0\xBB\x86\xB4]", "谢喆"},  // The second is only in the larger set.
      {"CA[GBK]PB[\xBA\xDA\xB7]", "黑"},           // Cut in half.
      {"CA[Shift_JIS]PB[\x83\x5D\x95\x5C\\]x]", "ゾ表]x"},
      {"CA[EUC-KR]PB[\xC0\xCC\xBC\xBC\xB5\xB9]", "이세돌"},
      {"CA[MS949]PB[\x8C\x63\xB9\xE6]", "똠방"},
      {"CA[ISO-2022-JP]PB[\x1B$B%]%\\;3\x1B(B\\]]", "ポボ山]"},
      {"CA[Big5]PB[\xB3\x5C]", "許"}};
  for (const auto& [properties, name] : cases) {
    const SgfGame record = with_root(properties);
    CHECK(record.info.black_name == name);
    CHECK(read_sgf(write_sgf(record_game(record.game, record))).info.black_name == name);
  }
  CHECK(read_sgf("\xEF\xBB\xBF(;CA[GBK]PB[黑方])").info.black_name == "黑方");
  using namespace std::string_view_literals;
  CHECK(read_sgf("(;CA[GBK]PB[\xBA\xDA])", {.encoding = "Big5"}).info.black_name == "黑");
  CHECK(read_sgf("(\0;\0P\0B\0[\0\xD1\x9E]\0)\0"sv, {.encoding = "UTF-16LE"}).info.black_name == "黑");
  CHECK(with_root("CA[GBK]PB[\xBA\xDA\xB7]").warnings.size() == 1);
}

TEST_CASE("rule sets are known by their usual spellings") {
  using enum RuleSet;
  const std::pair<const char*, RuleSet> cases[] = {{"Japanese Rules", kJapanese},
                                                   {"Japanese (1989)", kJapanese},
                                                   {"Korean", kJapanese},
                                                   {"日本", kJapanese},
                                                   {"AGA (Area)", kAga},
                                                   {"AGA (Territory)", kAga},
                                                   {"chinese-ogs", kChinese},
                                                   {"中国规则", kChinese},
                                                   {"GOE", kIng},
                                                   {"Ing's SST rules", kIng},
                                                   {"NZ", kNewZealand},
                                                   {"new_zealand", kNewZealand},
                                                   {"stone_scoring", kStoneScoring},
                                                   {"aga-button", kAgaButton},
                                                   {"Tromp Taylor", kTrompTaylor}};
  for (const auto& [name, set] : cases) CHECK_MESSAGE(parse_rules(name) == Rules::of(set), std::string(name));
  for (const char* name : {"", "again", "Ancient Chinese", "Japanese (area)", "koSIMPLE",
                           "koSIMPLEscoreAREAtaxMOSTsui0", "koSIMPLEscoreTERRITORYsui0button1"}) {
    CHECK_MESSAGE(!parse_rules(name), std::string(name));
  }
  const Game game = read_sgf("(;SZ[5]RU[GOE]AB[ae]AW[ad][bd][ce];B[be])").game;
  CHECK(game.board().stone_count(kBlack) == 0);
}

TEST_CASE("KataGo's rule strings give rules part by part") {
  const Rules rules{.set = RuleSet::kCustom,
                    .compensation = Compensation::kAllButOneStone,
                    .ko = KoRule::kSimple,
                    .allows_suicide = true};
  CHECK(format_rules(rules) == "koSIMPLEscoreAREAtaxNONEsui1whbN-1");
  CHECK(parse_rules("koSIMPLEscoreAREAtaxNONEsui1whbN-1fpok1") == rules);
  CHECK(parse_rules(R"({"hasButton":false,"ko":"SIMPLE","scoring":"AREA","suicide":true,"tax":"NONE",)"
                    R"("whiteHandicapBonus":"N-1"})") == rules);
  CHECK(parse_rules("koSITUATIONALscoreTERRITORYtaxSEKIsui0").value().counting == Counting::kTerritory);
  CHECK(read_sgf(write_sgf(record_game(Game(9, 7, rules)))).game.rules() == rules);
  for (const char* name : {"koSIMPLEscoreAREAtaxALLsui0button1whb0", "koSIMPLEscoreTERRITORYtaxNONEsui0whb0"})
    CHECK(format_rules(parse_rules(format_rules_as_json(parse_rules(name).value())).value()) == name);
}

TEST_CASE("Tygem's and WBaduk's records are the same games as in SGF") {
  const auto check_same = [](const std::string& text, const std::string& sgf) {
    const SgfGame record = read_sgf(text);
    const SgfGame expected = read_sgf("(;RU[Korean]PB[ann]BR[3K]PW[b\\]b]WR[1D]DT[2024-01-02]" + sgf + ")");
    CHECK(write_sgf(record_game(record.game, record.info)) ==
          write_sgf(record_game(expected.game, expected.info)));
    CHECK(record.warnings.empty());
  };
  const std::string gib =
      "\\HS\r\n\\[GAMEBLACKNAME=ann (3K)\\]\r\n\\[GAMEWHITENAME=b]b (1D)\\]\r\n\\[GAMEDATE=2024- 1- "
      "2-10-00-00\\]\r\n";
  check_same(gib +
                 "\\[GAMEINFOMAIN=GRLT:4,ZIPSU:0,GONGJE:65,TCNT:2\\]\n\\HE\n\\GS\n2 1 0\nINI 0 1 0 &4\nSTO 0 "
                 "2 1 16 3\nSTO 0 3 2 3 15\n\\GE\n",
             "KM[6.5]RE[W+R];B[qd];W[dp]");
  check_same(gib + "\\[GAMEINFOMAIN=GRLT:0,ZIPSU:35,GONGJE:0\\]\nINI 0 1 3 &4\nSKI 0 2\nSTO 0 3 1 0 18\n",
             "KM[0]RE[B+3.5]HA[3]AB[pd][dp][dd];W[];B[as]");
  const auto ngf = [](const std::string& size, const std::string& terms, const std::string& rest) {
    return "Game\r\n" + size + "\r\nb]b    1D*\r\nann    3K*\r\nserver\r\n" + terms +
           "\r\n20240102 [10:00]\r\n5\r\n" + rest;
  };
  check_same(ngf("19", "0\n0\n6", "White wins by resign!\n2\nPMABBREER\nPMACWEQQE\n"),
             "KM[6.5]RE[W+R];B[qd];W[dp]");
  check_same(ngf("9", "2\n0\n0", "Black wins by 4.5 points!\n2\nPMABWBJJB\nPMACBAAAA"),
             "SZ[9]KM[0]RE[B+4.5]HA[2]AB[cg][gc];W[ai];B[]");
  CHECK_THROWS_WITH_AS(read_sgf("\\HS\n\nSTO 0 2 1 19 3\n"),
                       "line 3: B[STO 0 2 1 19 3] is not a point of a 19x19 board", SgfError);
}

}  // namespace
}  // namespace hayago::test
