#include "kernels/device/cpu_device.h"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/task_arena.h>

#include "kernels/device/algorithms.h"
#include "kernels/device/cpu_sort.h"
#include "kernels/device/host_array.h"

namespace batchscope {
namespace {

using Chunk = tbb::blocked_range<int64_t>;

/// With fewer elements than this, handing a chunk to another thread costs more than it saves.
constexpr int64_t elementsPerChunk = 16384;

template <Reduction Operation>
int64_t reduceInChunks(const int64_t* values, int64_t count) {
  return tbb::parallel_reduce(
      Chunk(0, count, elementsPerChunk), identityOf(Operation),
      [values](const Chunk& chunk, int64_t result) {
        for (int64_t index = chunk.begin(); index < chunk.end(); ++index) {
          result = combine(Operation, result, values[index]);
        }
        return result;
      },
      [](int64_t a, int64_t b) { return combine(Operation, a, b); });
}

class CpuDevice final : public Device {
 public:
  DeviceKind kind() const override { return DeviceKind::Cpu; }

  std::string description() const override {
    const int threads = tbb::this_task_arena::max_concurrency();
    return fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
  }

  std::shared_ptr<void> allocate(int64_t bytes) override { return allocateHostMemory(bytes); }

  void copyToDevice(void* target, const Bytes& source) override {
    std::memcpy(target, source.data(), source.size());
  }

  void copyToHost(Bytes target, const void* source) override {
    std::memcpy(target.data(), source, target.size());
  }

  void copyWithin(void* target, const void* source, int64_t bytes) override {
    cpu::forChunks(bytes, 1, [target, source](int64_t begin, int64_t end) {
      std::memcpy(static_cast<std::byte*>(target) + begin,
                  static_cast<const std::byte*>(source) + begin, end - begin);
    });
  }

  void exclusiveSum(Span<int64_t> span) override {
    int64_t* values = span.address();
    tbb::parallel_scan(
        Chunk(0, span.size(), elementsPerChunk), int64_t{0},
        [values](const Chunk& chunk, int64_t sum, bool isFinal) {
          const int64_t end = chunk.end();
          for (int64_t index = chunk.begin(); index < end; ++index) {
            const int64_t value = values[index];
            if (isFinal) {
              values[index] = sum;
            }
            sum += value;
          }
          return sum;
        },
        std::plus<>());
  }

  void reduce(Span<const int64_t> values, Reduction reduction, Span<int64_t> result) override {
    switch (reduction) {
      case Reduction::Min:
        result[0] = reduceInChunks<Reduction::Min>(values.address(), values.size());
        break;
      case Reduction::Max:
        result[0] = reduceInChunks<Reduction::Max>(values.address(), values.size());
        break;
      case Reduction::Sum:
        result[0] = reduceInChunks<Reduction::Sum>(values.address(), values.size());
        break;
    }
  }

  void sortByKey(Span<int64_t> keys, Span<int64_t> values) override {
    cpu::sortByKey(keys.address(), values.address(), keys.size());
  }

 protected:
  void finishWork() override {}
};

}  // namespace

std::unique_ptr<Device> makeCpuDevice() {
  return std::make_unique<CpuDevice>();
}

Device& hostDevice() {
  static CpuDevice device;
  return device;
}

void cpu::forChunks(int64_t count, int64_t weight,
                    const std::function<void(int64_t, int64_t)>& body) {
  const int64_t grain = std::max<int64_t>(1, elementsPerChunk / weight);
  if (count <= grain) {
    body(0, count);
    return;
  }
  tbb::parallel_for(Chunk(0, count, grain),
                    [&body](const Chunk& chunk) { body(chunk.begin(), chunk.end()); });
}

}  // namespace batchscope
