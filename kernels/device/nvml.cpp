#include "kernels/device/nvml.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/core.h>

namespace batchscope {
namespace {

// The numbers and layouts here are those of nvml.h, which not every toolkit installs. Every driver
// that can run CUDA 12 has all the functions that are called.
namespace nvml {

constexpr int success = 0;
constexpr int notSupported = 3;
constexpr int noPermission = 4;
constexpr int insufficientSize = 7;
constexpr int driverNotLoaded = 9;
constexpr int functionNotFound = 13;

using Handle = struct OpaqueGpu*;

struct PciInfo {
  std::array<char, 16> shortAddress;
  uint32_t domain;
  uint32_t bus;
  uint32_t device;
  uint32_t deviceId;
  uint32_t subsystemId;
  std::array<char, 32> address;
};

struct MemoryInfo {
  uint32_t version;
  uint64_t total;
  uint64_t reserved;
  uint64_t free;
  uint64_t used;
};

constexpr uint32_t memoryInfoVersion = sizeof(MemoryInfo) | (2U << 24U);

struct ProcessInfo {
  uint32_t pid;
  uint64_t bytes;
  uint32_t gpuInstance;
  uint32_t computeInstance;
};

constexpr uint64_t unknownBytes = std::numeric_limits<uint64_t>::max();

/// The types of the arguments must be exactly those of the function's parameters.
template <class... Arguments>
int call(const SharedLibrary& library, const char* name, Arguments... arguments) {
  auto* const function = library.function<int(Arguments...)>(name);
  return function != nullptr ? function(arguments...) : functionNotFound;
}

std::string describeFailure(const SharedLibrary& library, int status) {
  auto* const describe = library.function<const char*(int)>("nvmlErrorString");
  return fmt::format("NVML fails ({})", describe != nullptr ? describe(status) : "it is too old");
}

std::string textOf(const SharedLibrary& library, const char* name, Handle gpu) {
  std::array<char, 96> text{};
  return call(library, name, gpu, text.data(), uint32_t{text.size()}) == success ? text.data() : "";
}

GpuIdentity identityOf(const SharedLibrary& library, Handle gpu) {
  GpuIdentity identity{textOf(library, "nvmlDeviceGetUUID", gpu),
                       textOf(library, "nvmlDeviceGetName", gpu)};
  PciInfo pci{};
  if (call(library, "nvmlDeviceGetPciInfo_v3", gpu, &pci) == success) {
    identity.pciAddress = fmt::format("{:08x}:{:02x}:{:02x}", pci.domain, pci.bus, pci.device);
  }
  uint32_t mode = 0;
  uint32_t modeAfterReset = 0;
  identity.isPartitioned =
      call(library, "nvmlDeviceGetMigMode", gpu, &mode, &modeAfterReset) == success && mode != 0;
  return identity;
}

int addProcesses(const SharedLibrary& library, const char* name, Handle gpu,
                 std::vector<GpuProcess>& processes) {
  std::vector<ProcessInfo> listed(64);
  auto count = static_cast<uint32_t>(listed.size());
  int status = call(library, name, gpu, &count, listed.data());
  if (status == insufficientSize) {
    // More processes may start between the two calls.
    count *= 2;
    listed.resize(count);
    status = call(library, name, gpu, &count, listed.data());
  }
  listed.resize(status == success ? std::min<size_t>(count, listed.size()) : 0);
  for (const ProcessInfo& process : listed) {
    processes.push_back({process.pid, process.bytes == unknownBytes
                                          ? std::nullopt
                                          : std::optional(static_cast<int64_t>(process.bytes))});
  }
  return status;
}

}  // namespace nvml

/// A container can be given a GPU without being given NVML.
bool hasGpuDeviceFile() {
  return access("/dev/nvidiactl", F_OK) == 0;
}

}  // namespace

Nvml::Nvml() : library_("libnvidia-ml.so.1") {
  if (!library_.isLoaded()) {
    failure_ = hasGpuDeviceFile() ? "NVML (libnvidia-ml.so.1) is missing" : "";
    return;
  }
  const int status = nvml::call(library_, "nvmlInit_v2");
  isStarted_ = status == nvml::success;
  if (isStarted_) {
    listGpus();
  } else if (status != nvml::driverNotLoaded) {
    failure_ = nvml::describeFailure(library_, status);
  }
}

Nvml::~Nvml() {
  if (isStarted_) {
    nvml::call(library_, "nvmlShutdown");
  }
}

void Nvml::listGpus() {
  uint32_t count = 0;
  if (const int status = nvml::call(library_, "nvmlDeviceGetCount_v2", &count);
      status != nvml::success) {
    failure_ = nvml::describeFailure(library_, status);
    return;
  }
  for (uint32_t index = 0; index < count; ++index) {
    nvml::Handle gpu = nullptr;
    const int status = nvml::call(library_, "nvmlDeviceGetHandleByIndex_v2", index, &gpu);
    // A GPU that a cgroup keeps from this process is not counted by CUDA either.
    if (status != nvml::noPermission) {
      gpus_.push_back(status == nvml::success ? nvml::identityOf(library_, gpu) : GpuIdentity{});
    }
  }
}

std::optional<GpuUse> Nvml::useOf(const std::string& uuid) const {
  using namespace nvml;
  GpuUse use;
  Handle gpu = nullptr;
  MemoryInfo memory{memoryInfoVersion};
  int computeMode = 0;
  if (call(library_, "nvmlDeviceGetHandleByUUID", uuid.c_str(), &gpu) != success ||
      call(library_, "nvmlDeviceGetMemoryInfo_v2", gpu, &memory) != success ||
      call(library_, "nvmlDeviceGetComputeMode", gpu, &computeMode) != success ||
      addProcesses(library_, "nvmlDeviceGetComputeRunningProcesses_v3", gpu, use.computing) !=
          success) {
    return std::nullopt;
  }
  if (const int status =
          addProcesses(library_, "nvmlDeviceGetMPSComputeRunningProcesses_v3", gpu, use.computing);
      status != success && status != notSupported) {
    return std::nullopt;
  }
  use.usedBytes = static_cast<int64_t>(memory.used);
  use.isExclusive = computeMode != 0;

  // These two only excuse used memory, so a GPU never seems more free for their failure.
  addProcesses(library_, "nvmlDeviceGetGraphicsRunningProcesses_v3", gpu, use.drawing);
  int isActive = 0;
  use.drivesDisplay =
      call(library_, "nvmlDeviceGetDisplayActive", gpu, &isActive) == success && isActive != 0;
  return use;
}

}  // namespace batchscope
