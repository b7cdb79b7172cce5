// What most whole libraries need beyond the common headers.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <thread>

#include "engine/base/files.hpp"
#include "engine/base/json.hpp"
#include "engine/base/process.hpp"
#include "engine/base/system.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "engine/play/player.hpp"

namespace hayago::precompiled {

// Never called. The templates that it uses are instantiated once, here, and not again in each library.
inline std::string instantiate(const std::string& text) {
  Json ordered = Json::parse(text);
  ordered["list"].push_back({{"text", text}, {"integer", 1}, {"number", 0.5}, {"flag", true}});
  const nlohmann::json sorted = nlohmann::json::parse(text);
  const std::vector<std::string> words{ordered.dump(), sorted.dump()};
  const std::vector<int> numbers{sorted.at("integer").get<int>()};
  return fmt::format("{} {} {} {} {} {}", fmt::join(words, " "), fmt::join(numbers, " "), text,
                     std::string_view(text), text.size(), fmt::to_string(0.5));
}

}  // namespace hayago::precompiled
