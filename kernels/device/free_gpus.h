#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/device/cuda_device.h"
#include "kernels/device/nvml.h"

namespace batchscope {

/// If both lists are empty, no GPU is visible.
struct GpuSurvey {
  std::vector<std::string> freeUuids;

  /// Why the other GPUs are left alone, as in "cuda:0 (NVIDIA H100) is in use by process 4242".
  std::vector<std::string> obstacles;
};

/// Finds the GPUs that `auto` may take. It makes no call to CUDA.
GpuSurvey surveyGpus();

/// Says why this GPU must be left alone now, or returns nothing if it is free.
std::optional<std::string> whyNotFree(const Nvml& nvml, const std::string& uuid);

/// Starts CUDA on a GPU that the survey found free, and checks it. Throws NoGpu or DeviceError.
std::unique_ptr<GpuDevice> startFreeGpu(const GpuSurvey& survey);

}  // namespace batchscope
