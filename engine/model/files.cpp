#include "engine/base/files.hpp"

#include <fmt/format.h>

#include "engine/model/model.hpp"

namespace hayago {
namespace {

constexpr std::size_t kMaxModelMib = 16;  // More than the largest network takes.

template <class Model>
std::shared_ptr<const Model> load_model(std::string_view kind, const std::filesystem::path& file,
                                        Model (*decode)(std::string_view)) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("cannot use the {} in {}: {}", kind, file.string(), cause));
  };
  try {
    return std::make_shared<const Model>(decode(read_file(file, kMaxModelMib)));
  } catch (const ReadError& error) {
    throw failure(error.cause);
  } catch (const std::runtime_error& error) {
    throw failure(error.what());
  }
}

}  // namespace

std::shared_ptr<const Weights> load_weights(const std::filesystem::path& file) {
  return load_model("weights", file, decode_weights);
}

std::shared_ptr<const Network> load_network(const std::filesystem::path& file) {
  return load_model("network", file, decode_network);
}

}  // namespace hayago
