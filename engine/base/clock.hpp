// The source of time, which tests replace.
#pragma once

#include <chrono>

namespace hayago {

class Clock {
 public:
  virtual ~Clock() = default;

  // Seconds since some fixed moment.
  virtual double now() const = 0;
};

class SteadyClock final : public Clock {
 public:
  double now() const override {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }
};

}  // namespace hayago
