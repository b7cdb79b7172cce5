#include "engine/base/failure.hpp"

#include <new>
#include <system_error>

namespace hayago {
namespace {

bool lacks_memory(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

bool lacks_threads(const std::exception& error) {
  const auto* const system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr && system->code() == std::errc::resource_unavailable_try_again;
}

}  // namespace

bool is_shortage(const std::exception& error) { return lacks_memory(error) || lacks_threads(error); }

const char* describe_failure(const std::exception& error) {
  if (lacks_memory(error)) return "out of memory; lower --memory or --threads";
  if (lacks_threads(error))
    return "cannot start a thread or process; lower --threads, or a match's --concurrency";
  return error.what();
}

}  // namespace hayago
