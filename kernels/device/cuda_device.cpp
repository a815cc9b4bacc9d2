#include "kernels/device/cuda_device.h"

#include <string>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "kernels/device/cuda_support.h"

namespace batchscope {
namespace {

/// A failed call is also kept as the thread's last error, where the next launch would find it.
void clearLastError() {
  std::ignore = cudaGetLastError();
}

/// A deleter cannot throw. A failure there is one of an earlier kernel, which is sticky, so the
/// next checked call reports it.
void ignoreFailure(cudaError_t status) {
  if (status != cudaSuccess) {
    clearLastError();
  }
}

/// Null if the driver has no pools. Ours is apart from the default one, whose settings belong to
/// the program that links us.
cudaMemPool_t makePool() {
  int isSupported = 0;
  cuda::check(cudaDeviceGetAttribute(&isSupported, cudaDevAttrMemoryPoolsSupported, 0),
              "asking for memory pools");
  if (isSupported == 0) {
    return nullptr;
  }
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = 0;
  cudaMemPool_t pool = nullptr;
  cuda::check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");

  // A training job may share the card, so little is kept for reuse.
  uint64_t keptBytes = uint64_t{1} << 30U;
  cuda::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keptBytes),
              "setting up the memory pool");
  return pool;
}

/// A point in the stream of work.
class Event {
 public:
  Event() { cuda::check(cudaEventCreate(&event_), "making an event"); }

  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  ~Event() { ignoreFailure(cudaEventDestroy(event_)); }

  void record() { cuda::check(cudaEventRecord(event_), "recording an event"); }

  double millisecondsSince(const Event& start) const {
    cuda::check(cudaEventSynchronize(event_), "waiting for the GPU");
    float milliseconds = 0;
    cuda::check(cudaEventElapsedTime(&milliseconds, start.event_, event_),
                "reading the GPU's clock");
    return milliseconds;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::string name) : name_(std::move(name)) {}

  DeviceKind kind() const override { return DeviceKind::Cuda; }

  std::string description() const override { return "CUDA, " + name_; }

  std::shared_ptr<void> allocate(int64_t bytes) override {
    // cudaFree would wait for the GPU at the end of every buffer. A pool frees in stream order.
    static auto* const pool = makePool();
    void* address = nullptr;
    cuda::check(pool != nullptr ? cudaMallocFromPoolAsync(&address, bytes, pool, nullptr)
                                : cudaMalloc(&address, bytes),
                "allocating GPU memory");
    return {address, [](void* memory) {
              ignoreFailure(pool != nullptr ? cudaFreeAsync(memory, nullptr) : cudaFree(memory));
            }};
  }

  void copyToDevice(void* target, const void* source, int64_t bytes) override {
    cuda::check(cudaMemcpy(target, source, bytes, cudaMemcpyHostToDevice), "copying to the GPU");
  }

  void copyToHost(void* target, const void* source, int64_t bytes) override {
    cuda::check(cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost), "copying from the GPU");
  }

  void copyWithin(void* target, const void* source, int64_t bytes) override {
    cuda::check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice),
                "copying on the GPU");
  }

  void exclusiveSum(Span<int64_t> values) override { cuda::exclusiveSum(*this, values); }

  int64_t reduce(Span<const int64_t> values, Reduction reduction) override {
    return cuda::reduce(*this, values, reduction);
  }

  void sortByKey(Span<int64_t> keys, Span<int64_t> values) override {
    cuda::sortByKey(*this, keys, values);
  }

  double millisecondsOf(const std::function<void()>& work) override {
    Event start;
    Event end;
    start.record();
    work();
    end.record();
    return end.millisecondsSince(start);
  }

 private:
  std::string name_;
};

}  // namespace

void cuda::check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    clearLastError();
    throw DeviceError(fmt::format("{} while {}", cudaGetErrorString(status), action));
  }
}

bool cudaIsBuiltIn() {
  return true;
}

std::unique_ptr<Device> makeCudaDevice() {
  int driverVersion = 0;
  cuda::check(cudaDriverGetVersion(&driverVersion), "asking for the driver's version");
  if (driverVersion == 0) {
    throw NoGpu("no NVIDIA driver is installed");
  }

  int gpus = 0;
  const cudaError_t status = cudaGetDeviceCount(&gpus);
  if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary ||
      (status == cudaSuccess && gpus == 0)) {
    clearLastError();
    throw NoGpu("no GPU is visible");
  }
  cuda::check(status, "looking for a GPU");

  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, 0), "asking for the GPU's name");
  return std::make_unique<CudaDevice>(properties.name);
}

}  // namespace batchscope
