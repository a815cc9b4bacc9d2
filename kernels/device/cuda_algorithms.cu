#include <algorithm>
#include <cstddef>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "kernels/device/buffer.h"
#include "kernels/device/cuda_support.h"

namespace batchscope::cuda {
namespace {

/// CUB is called twice: without storage it only says how much it needs.
template <class Call>
void callCub(Device& device, const char* action, Call call) {
  const GpuScope scope(device);
  size_t bytes = 0;
  check(call(nullptr, bytes, scope.stream()), action);
  const Buffer<std::byte> storage(device, std::max<int64_t>(static_cast<int64_t>(bytes), 1));
  check(call(storage.span().address(), bytes, scope.stream()), action);
}

void copyIfElsewhere(Device& device, Span<int64_t> target, const int64_t* source) {
  if (source != target.address()) {
    device.copyWithin(target.address(), source, bytesOfArray<int64_t>(target.size()));
  }
}

}  // namespace

void exclusiveSum(Device& device, Span<int64_t> values) {
  callCub(device, "scanning", [&](void* storage, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, values.address(), values.address(),
                                         values.size(), stream);
  });
}

void reduce(Device& device, Span<const int64_t> values, Reduction reduction, Span<int64_t> result) {
  const int64_t* input = values.address();
  int64_t* output = result.address();
  callCub(device, "reducing", [&](void* storage, size_t& bytes, cudaStream_t stream) {
    switch (reduction) {
      case Reduction::Min:
        return cub::DeviceReduce::Min(storage, bytes, input, output, values.size(), stream);
      case Reduction::Max:
        return cub::DeviceReduce::Max(storage, bytes, input, output, values.size(), stream);
      case Reduction::Sum:
        break;
    }
    return cub::DeviceReduce::Sum(storage, bytes, input, output, values.size(), stream);
  });
}

void sortByKey(Device& device, Span<int64_t> keys, Span<int64_t> values) {
  const Buffer<int64_t> spareKeys(device, keys.size());
  const Buffer<int64_t> spareValues(device, values.size());
  constexpr int keyBits = 64;
  cub::DoubleBuffer<int64_t> keyPair(keys.address(), spareKeys.span().address());
  cub::DoubleBuffer<int64_t> valuePair(values.address(), spareValues.span().address());
  callCub(device, "sorting", [&](void* storage, size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keyPair, valuePair, keys.size(), 0,
                                           keyBits, stream);
  });
  copyIfElsewhere(device, keys, keyPair.Current());
  copyIfElsewhere(device, values, valuePair.Current());
}

}  // namespace batchscope::cuda
