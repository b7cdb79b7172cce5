// Which of many inquiries start, and when.
#include "engine/play/analyst.hpp"

#include <doctest/doctest.h>

#include "engine/play/request.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {
namespace {

// A card on which no search ends, whatever its series says.
struct BusyCard {
  // How many of an endless series have been made.
  int start(Series series) {
    const auto count = std::make_shared<int>();
    series.count = kNoLimit;
    series.make = [count](std::size_t /*number*/) {
      ++*count;
      return Inquiry{.request = make_request(Game(3), Color::kBlack), .finished = [](auto&&...) {}};
    };
    analyst.submit(series);
    return *count;
  }

  std::shared_ptr<SimulatedDevice> device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard);
  Analyst analyst{{}, std::make_shared<Evaluator>(EvaluatorOptions{}, Notify{}, device->loaded())};
};

TEST_CASE_FIXTURE(BusyCard, "an inquiry is made only when there is room for it") { CHECK(start({}) == 256); }

TEST_CASE_FIXTURE(BusyCard, "inquiries with a time limit start only until they fill the card") {
  CHECK(start({.seconds = 8, .visits = 32'000}) == 7);
  CHECK(start({.priority = 1, .seconds = 8, .visits = kNoLimit}) == 1);
}

}  // namespace
}  // namespace hayago::test
