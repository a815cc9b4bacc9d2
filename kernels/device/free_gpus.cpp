#include "kernels/device/free_gpus.h"

#include <unistd.h>

#include <fmt/core.h>

#include "kernels/device/gpu_occupancy.h"
#include "kernels/device/self_check.h"
#include "kernels/device/visible_gpus.h"

namespace batchscope {
namespace {

std::string labelOf(const VisibleGpus& visible, size_t index) {
  const std::string& name = visible.gpus[index].name;
  if (name.empty()) {
    return "a GPU";
  }
  return visible.isInCudaOrder ? fmt::format("cuda:{} ({})", index, name) : name;
}

}  // namespace

GpuSurvey surveyGpus() {
  const CudaEnvironment environment = CudaEnvironment::ofThisProcess();
  if (environment.hidesAllGpus()) {
    return {};
  }
  const Nvml nvml;
  if (!nvml.failure().empty()) {
    return {.obstacles = {nvml.failure() + ", so it is unknown whether a GPU is free"}};
  }

  GpuSurvey survey;
  const VisibleGpus visible = visibleAmong(nvml.gpus(), environment);
  for (size_t index = 0; index < visible.gpus.size(); ++index) {
    const GpuIdentity& gpu = visible.gpus[index];
    const std::optional<std::string> reason =
        gpu.isPartitioned ? "is partitioned by MIG" : whyNotFree(nvml, gpu.uuid);
    if (reason) {
      survey.obstacles.push_back(fmt::format("{} {}", labelOf(visible, index), *reason));
    } else {
      survey.freeUuids.push_back(gpu.uuid);
    }
  }
  if (!visible.isCertain && !survey.obstacles.empty() && !survey.freeUuids.empty()) {
    survey.freeUuids.clear();
    survey.obstacles.emplace_back(
        "CUDA_VISIBLE_DEVICES may mean that GPU, since the machine has several kinds");
  }
  return survey;
}

std::optional<std::string> whyNotFree(const Nvml& nvml, const std::string& uuid) {
  const std::optional<GpuUse> use = nvml.useOf(uuid);
  if (!use) {
    return "does not tell who uses it";
  }
  return whyOccupied(*use, {getpid(), hasCudaContextOn(uuid)});
}

std::unique_ptr<GpuDevice> startFreeGpu(const GpuSurvey& survey) {
  if (survey.freeUuids.empty()) {
    throw NoGpu("no GPU is free");
  }
  std::unique_ptr<GpuDevice> gpu = borrowCudaDevice(survey.freeUuids);
  requireRightAnswers(*gpu);
  return gpu;
}

}  // namespace batchscope
