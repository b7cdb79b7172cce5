// Stands in for libFuzzer: runs a target once on each file in the folder that the last argument names.
#include <iostream>

#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/temporary_folder.hpp"

int main(int argc, char** argv) {
  int inputs = 0;
  for (const auto& file : std::filesystem::directory_iterator(argv[argc - 1])) {
    std::cerr << file.path().string() << '\n';
    const std::string bytes = hayago::test::file_contents(file.path());
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    ++inputs;
  }
  return inputs > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
