#include "engine/base/read_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "engine/search/memory.hpp"

namespace hayago {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;

}  // namespace

std::string read_file(const std::filesystem::path& file, std::size_t max_mib) {
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > max_mib * kMebibyte) throw ReadError(file, fmt::format("it has more than {} MiB", max_mib));
  };
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw ReadError(file, std::generic_category().message(errno));

  std::string text;
  std::error_code has_no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(file, has_no_size); !has_no_size) {
    check_size(size);
    text.reserve(size);
  }
  std::array<char, kBlockBytes> block;
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    check_size(text.size() + stream.gcount());
    text.append(block.data(), stream.gcount());
  }
  if (stream.bad()) throw ReadError(file, std::generic_category().message(errno));
  return text;
}

}  // namespace hayago
