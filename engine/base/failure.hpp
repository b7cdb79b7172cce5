// Failures as the user reads them.
#pragma once

#include <exception>

namespace hayago {

// Whether the machine has run out of memory or of threads.
bool is_shortage(const std::exception& error);

// The error's own message, except for a shortage, where that would name no cause. Allocates nothing.
const char* describe_failure(const std::exception& error);

}  // namespace hayago
