#include "tools/bench/energy_meter.hpp"

#include <dlfcn.h>

namespace hayago::bench {
namespace {

constexpr int kNvmlSuccess = 0;

// The library stays loaded and initialised until the process ends.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  const auto function =
      reinterpret_cast<int (*)(Arguments...)>(library != nullptr ? dlsym(library, name) : nullptr);
  return function != nullptr && function(arguments...) == kNvmlSuccess;
}

}  // namespace

EnergyMeter::EnergyMeter(const std::string& pci_address) {
  if (pci_address.empty()) return;
  static const bool ready = call_nvml("nvmlInit_v2");
  if (!ready || !call_nvml("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &device_))
    device_ = nullptr;
}

std::optional<double> EnergyMeter::joules() const {
  unsigned long long millijoules = 0;
  if (device_ == nullptr || !call_nvml("nvmlDeviceGetTotalEnergyConsumption", device_, &millijoules)) {
    return std::nullopt;
  }
  return static_cast<double>(millijoules) / 1000;
}

}  // namespace hayago::bench
