// The entry point of every test executable.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>

#include "tests/support/skip.hpp"

namespace hayago::test {
namespace {

bool skipped = false;

}  // namespace

void skip(std::string_view reason) {
  std::cout << "SKIPPED: " << reason << '\n';
  skipped = true;
}

std::optional<std::filesystem::path> outside_suite(std::string_view name) {
  const char* suites = std::getenv("HAYAGO_SUITES");
  if (suites != nullptr && *suites != '\0') return std::filesystem::path(suites) / name;
  skip("HAYAGO_SUITES does not name a folder of outside test suites");
  return std::nullopt;
}

}  // namespace hayago::test

int main(int argc, char** argv) {
  setenv("XDG_CONFIG_HOME", "/nonexistent", 1);  // Keeps the user's own config file out.
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && hayago::test::skipped ? HAYAGO_SKIP_STATUS : status;
}
