#pragma once

#include "engine/core/progress.h"
#include "engine/core/tensor.h"
#include "kernels/common/convert.h"

namespace batchscope {

/// What an engine call works with.
struct Context {
  Device& device;
  Progress& progress;

  /// Reads the tensor if nothing has yet, and hands it to the device.
  StoredElements load(const Tensor& tensor) const {
    return {upload(device, tensor.bytes(progress)), tensor.dtype()};
  }

  /// Loads an integer or bool tensor as int64.
  Buffer<const int64_t> loadIntegers(const Tensor& tensor) const {
    return toInt64(device, load(tensor));
  }

  /// Loads a tensor of any dtype as int64, in the way that toWholeNumbers describes.
  Buffer<const int64_t> loadWholeNumbers(const Tensor& tensor) const {
    return toWholeNumbers(device, load(tensor));
  }

  HostArray<double> realsOnHost(const Tensor& tensor) const {
    return toFloat64(device, load(tensor)).download(device);
  }

  HostArray<int64_t> integersOnHost(const Tensor& tensor) const {
    return tensor.dtype() == DType::Int64 ? tensor.bytes(progress).as<int64_t>()
                                          : loadWholeNumbers(tensor).download(device);
  }
};

}  // namespace batchscope
