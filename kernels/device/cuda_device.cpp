#include "kernels/device/cuda_device.h"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "kernels/device/cuda_stream.h"
#include "kernels/device/cuda_support.h"
#include "kernels/device/cuda_transfers.h"

namespace batchscope {
namespace {

/// A point in the stream of work. It must not outlive its scope.
class Event {
 public:
  explicit Event(const cuda::GpuScope& scope) : stream_(scope.stream()) {
    cuda::check(cudaEventCreate(&event_), "making an event");
  }

  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  ~Event() { cuda::ignoreFailure(cudaEventDestroy(event_)); }

  void record() { cuda::check(cudaEventRecord(event_, stream_), "recording an event"); }

  double millisecondsSince(const Event& start) const {
    cuda::check(cudaEventSynchronize(event_), "waiting for the GPU");
    float milliseconds = 0;
    cuda::check(cudaEventElapsedTime(&milliseconds, start.event_, event_),
                "reading the GPU's clock");
    return milliseconds;
  }

 private:
  cudaStream_t stream_;
  cudaEvent_t event_ = nullptr;
};

class CudaDevice final : public GpuDevice {
 public:
  CudaDevice(const cuda::GpuEntry& gpu, cuda::ContextEnd end)
      : stream_(std::make_shared<cuda::Stream>(gpu, end)) {}

  const cuda::Stream& stream() const { return *stream_; }

  DeviceKind kind() const override { return DeviceKind::Cuda; }

  std::string description() const override {
    return fmt::format("CUDA, {} (cuda:{})", stream_->gpu().name, stream_->gpu().number);
  }

  const std::string& uuid() const override { return stream_->gpu().uuid; }

  std::shared_ptr<void> allocate(int64_t bytes) override {
    return {stream_->allocate(bytes), [stream = stream_](void* memory) { stream->free(memory); }};
  }

  void releaseSpareMemory() override { stream_->trimPool(); }

  void copyToDevice(void* target, const Bytes& source) override {
    const cuda::GpuScope scope(*this);
    transfers_.upload(target, source);
  }

  void copyToHost(Bytes target, const void* source) override {
    const cuda::GpuScope scope(*this);
    transfers_.download(std::move(target), source);
  }

  void copyWithin(void* target, const void* source, int64_t bytes) override {
    const cuda::GpuScope scope(*this);
    cuda::check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice, scope.stream()),
                "copying on the GPU");
  }

  void exclusiveSum(Span<int64_t> values) override { cuda::exclusiveSum(*this, values); }

  void reduce(Span<const int64_t> values, Reduction reduction, Span<int64_t> result) override {
    cuda::reduce(*this, values, reduction, result);
  }

  void sortByKey(Span<int64_t> keys, Span<int64_t> values) override {
    cuda::sortByKey(*this, keys, values);
  }

  double millisecondsOf(const std::function<void()>& work) override {
    const cuda::GpuScope scope(*this);
    Event start(scope);
    Event end(scope);
    start.record();
    work();
    end.record();
    return end.millisecondsSince(start);
  }

 protected:
  void finishWork() override {
    const cuda::GpuScope scope(*this);
    transfers_.finish();
  }

 private:
  /// Buffers share it, since they may outlive the device.
  std::shared_ptr<cuda::Stream> stream_;
  cuda::Transfers transfers_{*stream_};
};

const cuda::Stream& streamOf(const Device& device) {
  return dynamic_cast<const CudaDevice&>(device).stream();
}

}  // namespace

cuda::GpuScope::GpuScope(const Device& device)
    : current_(streamOf(device).gpu().number), stream_(streamOf(device).handle()) {
  check(current_.status(), "choosing the GPU");
}

bool cudaIsBuiltIn() {
  return true;
}

std::unique_ptr<GpuDevice> makeCudaDevice(int number) {
  const std::vector<cuda::GpuEntry> gpus = cuda::listGpus();
  if (number >= std::ssize(gpus)) {
    throw NoGpu(fmt::format("there is no cuda:{}, since the last visible GPU is cuda:{}", number,
                            gpus.back().number));
  }
  return std::make_unique<CudaDevice>(gpus[number], cuda::ContextEnd::Keep);
}

std::unique_ptr<GpuDevice> borrowCudaDevice(const std::vector<std::string>& uuids) {
  for (const cuda::GpuEntry& gpu : cuda::listGpus()) {
    if (std::ranges::count(uuids, gpu.uuid) != 0) {
      return std::make_unique<CudaDevice>(gpu, cuda::ContextEnd::Destroy);
    }
  }
  throw NoGpu("CUDA sees none of the GPUs that are free");
}

}  // namespace batchscope
