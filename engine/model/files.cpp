#include "engine/base/files.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <istream>
#include <system_error>

#include "engine/model/model.hpp"
#include "kernels/outside/reader.hpp"

namespace hayago {
namespace {

constexpr std::uintmax_t kMaxModelMib = 16;  // More than the largest of Hayago's own takes.
// KataGo's largest network has 900 MiB, and about three times that as text.
constexpr std::uintmax_t kMaxOutsideMib = 4096;
// Beyond kMaxModelMib. Trained weights hardly pack at all, or to a third as text.
constexpr std::uintmax_t kMaxUnpackingRatio = 20;

// A file's bytes, unpacked if they are gzip's. Throws std::runtime_error with the fault.
class UnpackedFile final : public std::streambuf {
 public:
  explicit UnpackedFile(const std::filesystem::path& file) : file_(gzopen(file.c_str(), "rbe"), gzclose) {
    if (!file_) throw std::runtime_error(std::generic_category().message(errno));
    std::error_code has_no_size;
    const std::uintmax_t size = std::filesystem::file_size(file, has_no_size);
    most_ = has_no_size ? kMaxOutsideMib << 20
                        : std::min(kMaxOutsideMib << 20, (kMaxModelMib << 20) + kMaxUnpackingRatio * size);
    gzbuffer(file_.get(), kBlockBytes);
  }

  // The bytes that are next, a block of them at most.
  std::string_view peek() {
    sgetc();
    return {gptr(), egptr()};
  }

  std::string rest(std::uintmax_t max_mib) {
    std::string bytes;
    for (std::string_view block; !(block = peek()).empty(); setg(nullptr, nullptr, nullptr))
      if (bytes.append(block).size() > max_mib << 20) fail_size(max_mib);
    return bytes;
  }

  // Throws if the checksum at the end does not match.
  void verify() {
    while (gzdirect(file_.get()) == 0 && total_ <= most_ && read_block() > 0) {
    }
  }

 private:
  static constexpr unsigned kBlockBytes = 1 << 18;

  [[noreturn]] static void fail_size(std::uintmax_t mib) {
    throw std::runtime_error(fmt::format("it has more than {} MiB", mib));
  }

  int read_block() {
    const int count = gzread(file_.get(), block_.data(), kBlockBytes);
    int error = Z_OK;
    const std::string_view message = gzerror(file_.get(), &error);
    const std::string_view cause = message.substr(std::min(message.rfind(": ") + 2, message.size()));
    if (error == Z_BUF_ERROR) throw std::runtime_error("it is cut off: its compressed data ends too soon");
    if (error == Z_DATA_ERROR) throw std::runtime_error(fmt::format("it is damaged: gzip finds {}", cause));
    if (error != Z_OK) throw std::runtime_error(std::string(cause));
    total_ += count;
    return count;
  }

  int_type underflow() override {
    const int count = read_block();
    if (total_ > kMaxOutsideMib << 20) fail_size(kMaxOutsideMib);
    if (total_ > most_)
      throw std::runtime_error(
          fmt::format("it unpacks to over {} times its size, which no network does", kMaxUnpackingRatio));
    setg(block_.data(), block_.data(), block_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(block_.front());
  }

  std::vector<char> block_ = std::vector<char>(kBlockBytes);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::uintmax_t most_ = 0;
  std::uintmax_t total_ = 0;
};

// Hayago's files start with its name or, as safetensors, with the 64-bit length of a JSON object.
bool is_own_format(std::string_view start) {
  using namespace std::string_view_literals;
  return start.starts_with("HAYAGO") || start.substr(0, 9).ends_with("\0\0\0\0{"sv);
}

outside::Program read_outside(UnpackedFile& file) {
  std::istream stream(&file);
  try {
    return outside::read_program(stream);
  } catch (const outside::UnknownFormat&) {
    throw;
  } catch (const std::runtime_error&) {
    file.verify();  // Damage explains whatever the reader stumbled on.
    throw;
  }
}

// Runs `load`, and puts the file's name into its failures.
template <class Load>
auto naming_file(std::string_view kind, const std::filesystem::path& file, Load load) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("cannot use the {} in {}: {}", kind, file.string(), cause));
  };
  try {
    return load();
  } catch (const ReadError& error) {
    throw failure(error.cause);
  } catch (const std::runtime_error& error) {
    throw failure(error.what());
  }
}

}  // namespace

std::shared_ptr<const Weights> load_weights(const std::filesystem::path& file) {
  return naming_file("weights", file, [&] {
    return std::make_shared<const Weights>(decode_weights(read_file(file, kMaxModelMib)));
  });
}

void load_network(const std::filesystem::path& file, Weights& weights) {
  naming_file("network", file, [&] {
    UnpackedFile bytes(file);
    if (is_own_format(bytes.peek())) {
      weights.network = std::make_shared<const Network>(decode_network(bytes.rest(kMaxModelMib)));
      weights.outside = nullptr;
    } else {
      weights.outside = std::make_shared<const outside::Program>(read_outside(bytes));
      weights.network = nullptr;
    }
  });
}

}  // namespace hayago
