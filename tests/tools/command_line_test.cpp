// The option table, and the flags and config files that it feeds.
#include "tools/cli/command_line.hpp"

#include <doctest/doctest.h>

#include "engine/base/system.hpp"
#include "kernels/cuda/queues.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago {
namespace {

EngineOptions from_flags(const std::string& flags) { return parse_engine_options(flags, {}); }

EngineOptions from_config(std::string_view text) {
  const test::TemporaryFolder folder;
  EngineOptions options;
  read_config_file(folder.write("bot.cfg", text), options);
  return options;
}

TEST_CASE("every option reads back what it prints") {
  const EngineOptions changed = from_flags(
      "--backend cpu --device 3 --threads 5 --memory 64 --playouts 900 --seconds 0.25 --leaf-playouts 7 "
      "--seed 0 "
      "--policy light --weights w.txt --rules tromp-taylor --handicap-compensation n-1 --resign-threshold 0 "
      "--lag-margin 1.5 --ponder --no-dynamic-komi --live-graphics off --log 'my games.log' --gtp-name "
      "KataGo --gtp-version "
      "1.16");
  CHECK(changed.client.log == "my games.log");
  CHECK((changed.move.ponder && !changed.move.dynamic_komi));
  CHECK(changed.game.rules == Rules::of(RuleSet::kTrompTaylor));
  CHECK(changed.game.handicap_compensation == HandicapCompensation::kNMinusOne);
  CHECK(changed.search_settings().seed == 0);
  CHECK(changed.search_settings().threads == 5);
  CHECK(changed.search_settings().playout_kind == PlayoutKind::kLight);

  const auto overwrite = [](EngineOptions target, const EngineOptions& source) {
    for (const Option& option : option_table()) option.set(target, option.value.print(source));
    return target;
  };
  CHECK(overwrite({}, changed) == changed);
  CHECK(overwrite(changed, {}) == EngineOptions{});
}

TEST_CASE("without a seed, each search gets its own") {
  CHECK(EngineOptions{}.search_settings().seed != EngineOptions{}.search_settings().seed);
}

TEST_CASE("the defaults follow the machine, within limits") {
  CHECK(EngineOptions::for_machine(4, 2048).search.threads == 4);
  CHECK(EngineOptions::for_machine(4, 2048).search.memory_mib == 512);
  CHECK(EngineOptions::for_machine(0, 0).search.threads == 1);
  CHECK(EngineOptions::for_machine(128, 1 << 20).search.memory_mib == 4096);
}

TEST_CASE("the tightest control group on the way to ours sets the allowance") {
  const test::TemporaryFolder mount;
  const auto put = [&](const std::filesystem::path& file, std::string_view text) {
    std::filesystem::create_directories(mount.path() / file.parent_path());
    mount.write(file.string(), text);
  };
  const auto allowance = [&](std::string_view groups) {
    const Allowance found = cgroup_allowance(mount.write("memberships", groups), mount.path());
    return std::pair(found.cores, found.bytes);
  };
  using Pair = std::pair<int, std::uint64_t>;
  CHECK(allowance("0::/\n") == Pair(Allowance().cores, Allowance().bytes));

  SUBCASE("version 2") {
    put("jobs/memory.max", "8000000000\n");
    put("jobs/cpu.max", "max 100000\n");
    put("jobs/7/memory.max", "max\n");
    put("jobs/7/cpu.max", "250000 100000\n");
    put("jobs/8/memory.max", "1000\n");
    CHECK(allowance("0::/jobs/7\n") == Pair(3, 8'000'000'000));
  }
  SUBCASE("version 1, in a container that sees only its own group") {
    put("memory/memory.limit_in_bytes", "536870912\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("cpu,cpuacct/docker/cpu.cfs_quota_us", "-1\n");
    put("cpu,cpuacct/docker/cpu.cfs_period_us", "100000\n");
    CHECK(allowance("4:memory:/docker/ab\n2:cpu,cpuacct:/docker/ab\n") == Pair(1, 536'870'912));
  }
}

TEST_CASE("a bad flag is named, with what it accepts") {
  CHECK_THROWS_WITH_AS(from_flags("--threads 0"), "--threads must be a whole number from 1 to 256, not '0'",
                       UsageError);
  CHECK_THROWS_WITH_AS(from_flags("--policy fast"), "--policy must be one of light, heavy, not 'fast'",
                       UsageError);
  CHECK_THROWS_WITH_AS(from_flags("--thread 2"), "unrecognised option '--thread'", UsageError);
  CHECK_THROWS_WITH_AS(from_flags("--ponder false"), "unexpected argument 'false'", UsageError);
  for (const std::string flags : {"--playouts -1", "--playouts 1e3", "--seconds nan", "--seconds 0,5",
                                  "--seconds", "--seed 18446744073709551616", "--log --ponder", "--help"}) {
    CAPTURE(flags);
    CHECK_THROWS_AS(from_flags(flags), UsageError);
  }
}

TEST_CASE("a subcommand's flag takes the place of the engine option of that name") {
  EngineOptions options;
  std::string policies;
  int games = 0;
  Arguments files;
  CommandLine command_line("");
  command_line.add_engine_options(options);
  command_line.add_text({"policy", "LIST", ""}, policies);
  command_line.add_number({"games", "N", ""}, games, 1, 10);
  command_line.add_operands(files);
  REQUIRE(command_line.parse({"a.sgf", "--policy", "light,heavy", "--games=3", "--threads", "2", "b.sgf"}));
  CHECK(policies == "light,heavy");
  CHECK(games == 3);
  CHECK(options.search.threads == 2);
  CHECK(files == Arguments{"a.sgf", "b.sgf"});
  CHECK_THROWS_AS(std::ignore = command_line.parse({"--games", "11"}), UsageError);
}

TEST_CASE("a config file may come from a Windows editor or a web page") {
  CHECK(
      from_config(
          "\xEF\xBB\xBFplayouts=500\r\n\r\n# rules\r\n\trules = Japanese  # at home\r\nponder =\u00A0yes\r\n"
          "log = \"game #1.log\" # quoted\r\nweights = c#/w.txt") ==
      from_flags("--playouts 500 --rules japanese --ponder --log 'game #1.log' --weights c#/w.txt"));
}

TEST_CASE("a config file may be UTF-16, as PowerShell writes it") {
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char letter : std::string_view("playouts = 500\r\nlog = caf\xE9.log\r\n")) {
    little_endian += {letter, '\0'};
    big_endian += {'\0', letter};
  }
  CHECK(from_config(little_endian) == from_flags("--playouts 500 --log caf\u00E9.log"));
  CHECK(from_config(big_endian) == from_config(little_endian));
}

TEST_CASE("a fault in a config file is reported with its line") {
  using namespace std::string_view_literals;
  test::check_error<UsageError>("bot.cfg:2: unknown option 'playout'",
                                [&] { from_config("seed = 1\nplayout = 5\n"); });
  test::check_error<UsageError>(":2: seed is set twice", [&] { from_config("seed = 1\nseed = 2\n"); });
  test::check_error<UsageError>(":1: expected 'name = value'", [&] { from_config("ponder\n"); });
  test::check_error<UsageError>(":1: threads must be", [&] { from_config("threads =\n"); });
  test::check_error<UsageError>("save it as UTF-8", [&] { from_config("\xFF\xFE\0\0#\0\0\0"sv); });
  test::check_error<UsageError>("it has more than 1 MiB", [&] { from_flags("--config /dev/zero"); });
  test::check_error<UsageError>("x?xxxxxxxx", [&] { from_config("x\x1B" + std::string(9999, 'x')); });
  test::check_error<UsageError>("cannot read missing.cfg: No such file",
                                [&] { from_flags("--config missing.cfg"); });
  test::check_error<UsageError>("cannot read .: Is a directory", [&] { from_flags("--config ."); });
}

TEST_CASE("flags override the config file, wherever they stand") {
  const test::TemporaryFolder folder;
  const std::string file = folder.write("bot.cfg", "threads = 3\nplayouts = 10\n");
  CHECK(from_flags("--playouts 20 --config '" + file + "'") == from_flags("--threads 3 --playouts 20"));
}

TEST_CASE("the GPU's queues follow the memory, unless the user has set them") {
  const auto driver_mib_with = [](std::size_t memory_mib) {
    unsetenv(gpu::kQueuesVariable);
    request_gpu_queues(memory_mib);
    return gpu::driver_mib();
  };
  CHECK(driver_mib_with(16) == 97);
  CHECK(driver_mib_with(4096) == 416);
  CHECK(driver_mib_with(256) == 152);
  request_gpu_queues(4096);
  CHECK(gpu::driver_mib() == 152);
}

}  // namespace
}  // namespace hayago
