#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "kernels/device/cuda_device.h"

namespace batchscope {

/// Starts a free GPU on a thread of its own, and gives it up for good, with its context, when
/// another process begins to compute there. The destructor waits for a start that is under way.
class BackgroundGpu {
 public:
  /// While a turn lasts, the GPU is neither looked at nor given up. So the memory of a job is never
  /// taken for that of another process.
  struct Turn {
    std::unique_lock<std::mutex> lock;
    Device* gpu = nullptr;  ///< null before the GPU is ready, and after it is given up
  };

  BackgroundGpu();

  Turn takeTurn();

  /// Says, once, why a free GPU could not be started, or why it was given up.
  std::optional<std::string> takeProblem();

 private:
  void serve(const std::stop_token& stop);

  /// Returns why the GPU is no longer free, or nothing after a request to stop.
  std::optional<std::string> offerWhileFree(std::unique_ptr<GpuDevice> gpu,
                                            const std::stop_token& stop);

  std::mutex turnMutex_;
  std::condition_variable_any pause_;
  std::unique_ptr<GpuDevice> gpu_;

  std::mutex problemMutex_;
  std::optional<std::string> problem_;

  std::jthread thread_;
};

}  // namespace batchscope
