#include "kernels/common/convert.h"

#include "kernels/common/convert.cuh"
#include "kernels/device/launch.h"

namespace batchscope {
namespace {

template <class Target>
Buffer<const Target> convert(Device& device, const StoredElements& elements) {
  const Buffer<Target> target(device, elements.size());
  launch(device, target.size(), Convert<Target>{{elements.bytes, elements.dtype}, target});
  return target;
}

template <class Target, class Source>
Buffer<const Target> cast(Device& device, const Buffer<const Source>& source) {
  const Buffer<Target> target(device, source.size());
  launch(device, target.size(), Cast<Source, Target>{source, target});
  return target;
}

}  // namespace

Buffer<const int64_t> toInt64(Device& device, const StoredElements& elements) {
  if (isFloat(elements.dtype)) {
    throw KernelFault("devices disagree on floats that no integer can hold");
  }
  if (elements.dtype == DType::Int32) {
    return cast<int64_t>(device, elements.bytes.as<const int32_t>());
  }
  return sizeOf(elements.dtype) == sizeof(int64_t) ? elements.bytes.as<const int64_t>()
                                                   : convert<int64_t>(device, elements);
}

Buffer<const int64_t> toWholeNumbers(Device& device, const StoredElements& elements) {
  if (!isFloat(elements.dtype)) {
    return toInt64(device, elements);
  }
  const Buffer<int64_t> target(device, elements.size());
  launch(device, target.size(), RoundAwayFromZero{toFloat64(device, elements), target});
  return target;
}

Buffer<const int32_t> toInt32(Device& device, const Buffer<const int64_t>& values) {
  return cast<int32_t>(device, values);
}

Buffer<const float> toFloat32(Device& device, const StoredElements& elements) {
  return elements.dtype == DType::Float32 ? elements.bytes.as<const float>()
                                          : convert<float>(device, elements);
}

Buffer<const double> toFloat64(Device& device, const StoredElements& elements) {
  return elements.dtype == DType::Float64 ? elements.bytes.as<const double>()
                                          : convert<double>(device, elements);
}

Buffer<const uint8_t> toFlags(Device& device, const StoredElements& elements) {
  return convert<uint8_t>(device, elements);
}

}  // namespace batchscope
