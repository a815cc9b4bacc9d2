#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/device/nvml.h"

namespace batchscope {

/// The variables by which CUDA hides and numbers GPUs. NVML heeds neither.
struct CudaEnvironment {
  std::optional<std::string> visibleDevices;  ///< CUDA_VISIBLE_DEVICES
  bool ordersByPci = false;                   ///< CUDA_DEVICE_ORDER is PCI_BUS_ID.

  static CudaEnvironment ofThisProcess();

  /// Whether CUDA will see no GPU, whichever the machine has.
  bool hidesAllGpus() const;
};

struct VisibleGpus {
  std::vector<GpuIdentity> gpus;

  /// A GPU's place in the list is the N of `cuda:N`.
  bool isInCudaOrder = false;

  /// If this is false, CUDA will see some of the list, and only CUDA can tell which.
  bool isCertain = true;
};

/// Works out, without asking CUDA, which of the machine's GPUs it will see.
VisibleGpus visibleAmong(std::vector<GpuIdentity> all, const CudaEnvironment& environment);

}  // namespace batchscope
