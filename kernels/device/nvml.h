#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/device/shared_library.h"

namespace batchscope {

struct GpuIdentity {
  std::string uuid;  ///< such as "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6"; empty if NVML fails
  std::string name;
  std::string pciAddress;      ///< of fixed width, so that addresses sort as text
  bool isPartitioned = false;  ///< by MIG
};

struct GpuProcess {
  int64_t pid = 0;
  std::optional<int64_t> bytes;
};

/// Who uses a GPU at one moment. A list may lack the processes of other PID namespaces.
struct GpuUse {
  std::vector<GpuProcess> computing;  ///< with the clients of an MPS server
  std::vector<GpuProcess> drawing;
  int64_t usedBytes = 0;  ///< without what the driver reserves for itself
  bool drivesDisplay = false;
  bool isExclusive = false;  ///< It takes only one process at a time, or none.
};

/// NVIDIA's management library, which tells about GPUs without making a context on any.
class Nvml {
 public:
  Nvml();
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  /// Says why NVML cannot tell which GPUs there are. It is empty if the machine has no driver.
  const std::string& failure() const { return failure_; }

  /// The GPUs that this process may open, in NVML's order, which is not CUDA's.
  const std::vector<GpuIdentity>& gpus() const { return gpus_; }

  /// Returns nothing if NVML does not tell.
  std::optional<GpuUse> useOf(const std::string& uuid) const;

 private:
  void listGpus();

  SharedLibrary library_;
  bool isStarted_ = false;
  std::string failure_;
  std::vector<GpuIdentity> gpus_;
};

}  // namespace batchscope
