// Some Toolkits lack nvml.h, so its few constants are named here.
#include <array>
#include <vector>

#include "diagnostics/audit/machine.hpp"
#include "diagnostics/audit/shared_library.hpp"

namespace spur::diagnostics {
namespace {

constexpr const char* nvml_file = "libnvidia-ml.so.1";
constexpr int multiprocessor_clock = 1;
constexpr int memory_clock = 2;
constexpr int die_sensor = 0;
constexpr int slowdown_threshold = 1;

struct ProcessRecord {  // nvmlProcessInfo_v2_t
  unsigned id;
  unsigned long long memory_bytes;
  unsigned gpu_instance, compute_instance;
};

class NvmlCard {
 public:
  NvmlCard(const SharedLibrary& nvml, void* handle) : nvml_(nvml), handle_(handle) {}

  template <class... Selectors>
  std::optional<int> number(const char* query, Selectors... selectors) const {
    unsigned value = 0;
    if (!nvml_.call(query, handle_, selectors..., &value)) return std::nullopt;
    return static_cast<int>(value);
  }

  std::optional<int> watts(const char* query) const {
    const std::optional<int> milliwatts = number(query);
    return milliwatts ? std::optional(*milliwatts / 1000) : std::nullopt;
  }

  /// Of a setting's current and pending values, the current one.
  std::optional<unsigned> mode(const char* query) const {
    unsigned current = 0;
    unsigned pending = 0;
    return nvml_.call(query, handle_, &current, &pending) ? std::optional(current) : std::nullopt;
  }

  std::optional<std::uint64_t> clock_reasons() const {
    unsigned long long bits = 0;
    const bool known = nvml_.call("nvmlDeviceGetCurrentClocksEventReasons", handle_, &bits) ||
                       nvml_.call("nvmlDeviceGetCurrentClocksThrottleReasons", handle_, &bits);
    return known ? std::optional<std::uint64_t>(bits) : std::nullopt;
  }

  /// Counted, since in a container their ids may not be ours. An empty list hides even this
  /// process.
  std::optional<int> other_processes() const {
    std::vector<ProcessRecord> records(1024);
    auto count = static_cast<unsigned>(records.size());
    const bool known =
        nvml_.call("nvmlDeviceGetComputeRunningProcesses_v3", handle_, &count, records.data());
    return known && count > 0 ? std::optional(static_cast<int>(count) - 1) : std::nullopt;
  }

 private:
  const SharedLibrary& nvml_;
  void* handle_;
};

CardState query_all(const NvmlCard& card) {
  CardState state;
  state.clock_MHz = card.number("nvmlDeviceGetClockInfo", multiprocessor_clock);
  state.max_clock_MHz = card.number("nvmlDeviceGetMaxClockInfo", multiprocessor_clock);
  state.memory_clock_MHz = card.number("nvmlDeviceGetClockInfo", memory_clock);
  state.clock_reasons = card.clock_reasons();
  state.temperature_C = card.number("nvmlDeviceGetTemperature", die_sensor);
  state.slowdown_temperature_C =
      card.number("nvmlDeviceGetTemperatureThreshold", slowdown_threshold);
  state.power_W = card.watts("nvmlDeviceGetPowerUsage");
  state.power_limit_W = card.watts("nvmlDeviceGetEnforcedPowerLimit");
  state.default_power_limit_W = card.watts("nvmlDeviceGetPowerManagementDefaultLimit");
  state.pcie_generation = card.number("nvmlDeviceGetCurrPcieLinkGeneration");
  state.max_pcie_generation = card.number("nvmlDeviceGetMaxPcieLinkGeneration");
  state.pcie_width = card.number("nvmlDeviceGetCurrPcieLinkWidth");
  state.max_pcie_width = card.number("nvmlDeviceGetMaxPcieLinkWidth");
  if (const auto ecc = card.mode("nvmlDeviceGetEccMode")) state.ecc = *ecc != 0;
  if (const auto mig = card.mode("nvmlDeviceGetMigMode")) state.mig = *mig != 0;
  constexpr std::array models{"WDDM", "TCC", "MCDM"};  // Windows has these, and so WSL
  if (const auto model = card.mode("nvmlDeviceGetDriverModel"); model && *model < models.size()) {
    state.driver_model = models.at(*model);
  }
  state.other_processes = card.other_processes();
  return state;
}

}  // namespace

bool start_nvml(int likely_index) {
  const SharedLibrary nvml(nvml_file);
  if (!nvml.call("nvmlInit_v2")) return false;
  void* handle = nullptr;
  if (nvml.call("nvmlDeviceGetHandleByIndex_v2", static_cast<unsigned>(likely_index), &handle)) {
    query_all({nvml, handle});
  }
  return true;
}

CardState read_card_state(const std::string& pci_bus_id) {
  const SharedLibrary nvml(nvml_file);
  if (!nvml.call("nvmlInit_v2")) return {};
  CardState state;
  void* handle = nullptr;  // by bus, because NVML need not number the cards as CUDA does
  if (nvml.call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &handle)) {
    state = query_all({nvml, handle});
  }
  std::array<char, 96> driver{};
  if (nvml.call("nvmlSystemGetDriverVersion", driver.data(), unsigned{driver.size()})) {
    state.driver = driver.data();
  }
  return state;
}

}  // namespace spur::diagnostics
