// Reads a card's energy counter through NVML, which is loaded at run time since many machines lack it.
#pragma once

#include <optional>
#include <string>

namespace hayago::bench {

class EnergyMeter {
 public:
  explicit EnergyMeter(const std::string& pci_address);

  // Since the driver was loaded. Nothing if there is no such card, no NVML or no counter.
  std::optional<double> joules() const;

 private:
  void* device_ = nullptr;
};

}  // namespace hayago::bench
