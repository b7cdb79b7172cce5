// The weights file, and the numbering of patterns that it depends on.
#include "kernels/playout/weights/weights.hpp"

#include <boost/crc.hpp>
#include <doctest/doctest.h>

#include <fstream>

#include "engine/model/model.hpp"
#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago {
namespace {

TEST_CASE("pattern classes keep the numbers that version 1 files are stored by") {
  const PatternClasses& classes = PatternClasses::instance();
  REQUIRE(classes.count() == kPatternClassCount);
  boost::crc_32_type crc;
  for (int i = 0; i < classes.count(); ++i) {
    REQUIRE(classes.of(classes.example(i).code()) == i);
    crc.process_bytes(classes.example(i).ring.data(), classes.example(i).ring.size());
  }
  CHECK(crc.checksum() == 2375667849);
  CHECK(playout_layout::kSize == 27206);
  CHECK(prior_layout::kSize == 27453);
}

TEST_CASE("weights survive a file") {
  Weights weights = *embedded_weights();
  weights.playout.front() = -3.25F;
  weights.prior.back() = 17.5F;
  const test::TemporaryFolder folder;
  std::ofstream(folder.path() / "new.weights", std::ios::binary) << encode_weights(weights);
  const auto loaded = load_weights(folder.path() / "new.weights");
  CHECK(loaded->playout == weights.playout);
  CHECK(loaded->prior == weights.prior);
}

TEST_CASE("a damaged weights file is refused with the cause") {
  const std::string good = encode_weights(*embedded_weights());
  const auto changed = [&](std::size_t offset) {
    return std::string(good).replace(offset, 1, 1, ~good[offset]);
  };
  test::check_error<std::runtime_error>("not a Hayago weights file", [&] { decode_weights(""); });
  test::check_error<std::runtime_error>("not a Hayago weights file", [&] { decode_weights(changed(0)); });
  test::check_error<std::runtime_error>("version 254", [&] { decode_weights(changed(8)); });
  test::check_error<std::runtime_error>("checksum", [&] { decode_weights(changed(5000)); });
  test::check_error<std::runtime_error>("cut short", [&] { decode_weights(good.substr(0, 5000)); });
  test::check_error<std::runtime_error>("too long", [&] { decode_weights(good + "\n"); });

  const test::TemporaryFolder folder;
  test::check_error<std::runtime_error>("absent: No such file",
                                        [&] { load_weights(folder.path() / "absent"); });
  test::check_error<std::runtime_error>("Is a directory", [&] { load_weights(folder.path()); });
}

}  // namespace
}  // namespace hayago
