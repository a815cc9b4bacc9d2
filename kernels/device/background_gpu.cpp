#include "kernels/device/background_gpu.h"

#include <chrono>
#include <utility>

#include <fmt/core.h>

#include "kernels/device/free_gpus.h"

namespace batchscope {
namespace {

/// A trainer makes its context some seconds before it fills the card.
constexpr std::chrono::seconds timeBetweenLooks{1};

}  // namespace

BackgroundGpu::BackgroundGpu() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

BackgroundGpu::Turn BackgroundGpu::takeTurn() {
  std::unique_lock lock(turnMutex_);
  return {std::move(lock), gpu_.get()};
}

std::optional<std::string> BackgroundGpu::takeProblem() {
  const std::scoped_lock lock(problemMutex_);
  return std::exchange(problem_, std::nullopt);
}

void BackgroundGpu::serve(const std::stop_token& stop) {
  std::optional<std::string> problem;
  try {
    const GpuSurvey survey = surveyGpus();
    if (!stop.stop_requested()) {
      problem = offerWhileFree(startFreeGpu(survey), stop);
    }
  } catch (const NoGpu&) {
    return;
  } catch (const std::exception& exception) {
    problem = fmt::format("The GPU cannot be used: {}.", exception.what());
  }

  std::unique_lock turn(turnMutex_);
  // It is destroyed after the lock is released, since ending a context is slow.
  const std::unique_ptr<GpuDevice> leaving = std::move(gpu_);
  {
    const std::scoped_lock lock(problemMutex_);
    problem_ = std::move(problem);
  }
  turn.unlock();
}

std::optional<std::string> BackgroundGpu::offerWhileFree(std::unique_ptr<GpuDevice> gpu,
                                                         const std::stop_token& stop) {
  gpu->releaseSpareMemory();
  const Nvml nvml;
  std::unique_lock turn(turnMutex_);
  gpu_ = std::move(gpu);
  while (!stop.stop_requested()) {
    if (const std::optional<std::string> reason = whyNotFree(nvml, gpu_->uuid())) {
      return fmt::format("The GPU was given up, since it {}.", *reason);
    }
    pause_.wait_for(turn, stop, timeBetweenLooks, [] { return false; });
  }
  return std::nullopt;
}

}  // namespace batchscope
