#pragma once

#include <memory>

#include "engine/core/progress.h"
#include "engine/core/tensor.h"
#include "kernels/common/convert.h"

namespace batchscope {

/// What an engine call works with.
struct Context {
  class Uploads;

  Device& device;
  Progress& progress;
  std::shared_ptr<Uploads> uploads;  ///< It is null unless uploads are kept.

  /// Returns a context in which each tensor goes to the device once, however often it is loaded. It
  /// stays there while that context and the tensor's memory live. Only one thread may use it.
  Context keepingUploads() const;

  /// Reads the tensor if nothing has yet, and hands it to the device.
  StoredElements load(const Tensor& tensor) const;

  /// Loads an integer or bool tensor as int64.
  Buffer<const int64_t> loadIntegers(const Tensor& tensor) const {
    return toInt64(device, load(tensor));
  }

  /// Loads a tensor of any dtype as int64, in the way that toWholeNumbers describes.
  Buffer<const int64_t> loadWholeNumbers(const Tensor& tensor) const {
    return toWholeNumbers(device, load(tensor));
  }

  // These convert on the CPU, whatever the device is.

  HostArray<double> realsOnHost(const Tensor& tensor) const;
  HostArray<int64_t> integersOnHost(const Tensor& tensor) const;
};

}  // namespace batchscope
