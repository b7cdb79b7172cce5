#include "tools/match/shards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "tools/cli/command_line.hpp"
#include "tools/match/store.hpp"
#include "tools/match/text.hpp"

namespace hayago::match {
namespace {

constexpr std::size_t kMaxListedShards = 32;

std::string describe_missing(std::vector<int> indices, int count) {
  if (indices.size() == 1) return fmt::format("shard {} of {} is missing", indices.front(), count);
  const bool is_cut = indices.size() > kMaxListedShards;
  if (is_cut) indices.resize(kMaxListedShards);
  return fmt::format("shards {}{} of {} are missing", fmt::join(indices, ", "), is_cut ? " and more" : "",
                     count);
}

}  // namespace

void require_shard(const std::filesystem::path& folder, const Standings& standings, Shard wanted) {
  const Shard marked = read_shard(folder);
  if (marked == wanted) return;
  if (!marked.is_whole()) {
    throw UsageError(
        fmt::format("{0} holds shard {1}/{2}; resume it with --shard {1}/{2}, or name another --out",
                    folder.string(), marked.index, marked.count));
  }
  // A folder with no mark may still be a shard's. Its games tell.
  for (const auto& [number, game] : standings.games()) {
    if (standings.schedule().fixture(number).shard_among(wanted.count) == wanted) continue;
    throw UsageError(
        fmt::format("{} holds game {}, which is not of shard {}/{}; name another --out, or leave "
                    "out --shard to play the whole match",
                    folder.string(), number, wanted.index, wanted.count));
  }
}

std::vector<std::string> missing_parts(const Standings& standings, const std::vector<Shard>& merged) {
  const auto& games = standings.games();
  std::map<int, std::set<int>> present;  // By the number of shards.
  for (const Shard shard : merged) present[shard.count].insert(shard.index);
  std::vector<std::string> lines;
  for (auto& [count, indices] : present) {
    // An earlier merge may have brought a shard's games.
    for (const auto& [number, game] : games) {
      indices.insert(standings.schedule().fixture(number).shard_among(count).index);
    }
    std::vector<int> missing;
    for (int index = 1; index <= count; ++index) {
      if (!indices.contains(index)) missing.push_back(index);
    }
    if (!missing.empty()) lines.push_back(describe_missing(missing, count));
  }
  // An SPRT leaves gaps on purpose.
  const std::size_t gaps =
      games.empty() || standings.settings().sprt ? 0 : games.rbegin()->first - games.size();
  if (gaps > 0 && lines.empty()) {
    lines.push_back(
        fmt::format("a shard is missing or unfinished, with at least {}", count_of(gaps, "game")));
  }
  return lines;
}

}  // namespace hayago::match
