#include "engine/play/amateur.hpp"

#include <algorithm>
#include <utility>

#include "engine/play/endgame.hpp"
#include "engine/search/memory.hpp"

namespace hayago {
namespace {

constexpr SearchSettings kNetworkAlone = [] {
  SearchSettings settings{.prior = PriorSource::kNetwork, .tuning = kPlainNetwork};
  settings.tuning.in_flight = 0;
  return settings;
}();
constexpr float kPolicyToThinkOfPassing = 0.02F;
// A report without visits lists this many of the policy's moves after the chosen one.
constexpr std::size_t kListedAlternatives = 8;

// With one evaluation, every move has the position's value.
std::vector<Candidate> list_candidates(Move chosen, std::span<const MovePrior> policy,
                                       const SearchReport& report) {
  std::vector<Candidate> candidates;
  for (const auto& [move, prior] : policy) {
    if (move != chosen && candidates.size() >= kListedAlternatives) continue;
    Candidate& candidate =
        *candidates.insert(move == chosen ? candidates.begin() : candidates.end(), report.candidates.front());
    candidate.move = candidate.variation.front() = move;
    candidate.visits = candidate.variation_visits.front() = move == chosen ? 1 : 0;
    candidate.prior = prior;
  }
  return candidates;
}

}  // namespace

Amateur::Amateur(std::uint64_t seed)
    : search_(kNetworkAlone, std::make_shared<NodePool>(kMebibyte)), random_(seed) {}

Amateur::Thought Amateur::think(Scheduler& scheduler, SearchRequest request, const Skill& skill,
                                const std::function<bool()>& may_go_on) {
  const bool shows_ownership = std::exchange(request.collect_ownership, true);
  request.max_visits = skill.visits;
  search_.reset(random_());
  scheduler.run({&search_, request,
                 [&](const SearchProgress& /*progress*/) { return search_.is_spent() || may_go_on(); }});

  Thought thought{search_.report(), 1 + search_.progress().visits, search_.priors(), looks_open(search_)};
  std::vector<MovePrior>& policy = thought.policy;
  std::ranges::stable_sort(policy, std::greater(), &MovePrior::prior);
  thought.sees_end = !thought.looks_open && std::ranges::any_of(policy, [](MovePrior one) {
    return one.move.is_pass() && one.prior >= kPolicyToThinkOfPassing;
  });
  if (skill.visits == 0 && !policy.empty()) {
    const Move move = choose_noticed_move(request.position, policy, thought.report.ownership, skill, random_);
    thought.report.candidates = list_candidates(move, policy, thought.report);
  }
  if (!shows_ownership) thought.report.ownership = thought.report.ownership_stdev = {};
  return thought;
}

}  // namespace hayago
