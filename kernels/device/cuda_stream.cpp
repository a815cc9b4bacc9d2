#include "kernels/device/cuda_stream.h"

#include <utility>

namespace batchscope::cuda {
namespace {

/// Returns null if the driver has no pools.
cudaMemPool_t makePool(int gpuNumber) {
  int isSupported = 0;
  check(cudaDeviceGetAttribute(&isSupported, cudaDevAttrMemoryPoolsSupported, gpuNumber),
        "asking for memory pools");
  if (isSupported == 0) {
    return nullptr;
  }
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = gpuNumber;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");

  // This much is kept for reuse within a job. Without it, the pool is only slower.
  uint64_t keptBytes = uint64_t{1} << 30U;
  ignoreFailure(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keptBytes));
  return pool;
}

}  // namespace

Stream::Stream(GpuEntry gpu, ContextEnd end) : context_(std::move(gpu), end) {
  const CurrentGpu current(context_.gpu().number);
  check(current.status(), "choosing the GPU");
  // A blocking stream would take turns with the default stream.
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "making a stream");
  try {
    pool_ = makePool(context_.gpu().number);
  } catch (const DeviceError&) {
    ignoreFailure(cudaStreamDestroy(handle_));
    throw;
  }
}

Stream::~Stream() {
  if (const CurrentGpu current(gpu().number); current.status() == cudaSuccess) {
    ignoreFailure(cudaStreamSynchronize(handle_));
    if (pool_ != nullptr) {
      ignoreFailure(cudaMemPoolDestroy(pool_));
    }
    ignoreFailure(cudaStreamDestroy(handle_));
  }
}

void* Stream::allocate(int64_t bytes) {
  const CurrentGpu current(gpu().number);
  check(current.status(), "choosing the GPU");
  void* memory = nullptr;
  check(pool_ != nullptr ? cudaMallocFromPoolAsync(&memory, bytes, pool_, handle_)
                         : cudaMalloc(&memory, bytes),
        "allocating GPU memory");
  return memory;
}

void Stream::free(void* memory) {
  if (const CurrentGpu current(gpu().number); current.status() == cudaSuccess) {
    // cudaFree waits for the GPU at the end of every buffer. A pool frees in stream order.
    ignoreFailure(pool_ != nullptr ? cudaFreeAsync(memory, handle_) : cudaFree(memory));
  }
}

void Stream::trimPool() {
  if (const CurrentGpu current(gpu().number); current.status() == cudaSuccess && pool_ != nullptr) {
    // The pool counts a block as used until the host has seen the stream pass its release.
    ignoreFailure(cudaStreamSynchronize(handle_));
    ignoreFailure(cudaMemPoolTrimTo(pool_, 0));
  }
}

}  // namespace batchscope::cuda
