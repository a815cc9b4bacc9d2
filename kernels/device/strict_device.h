#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <typeindex>
#include <vector>

#include "kernels/device/device.h"

namespace batchscope {

/// Finds, without a GPU, the faults that only a GPU would show:
///  - its memory is unreadable outside launches and copies, so a host access crashes;
///  - its memory starts poisoned, so a read of what was never written spoils the result;
///  - the target of a download stays poisoned until the host has waited;
///  - an index out of range or a misaligned access throws KernelFault;
///  - items run in shuffled order, with the GPU's lane width and its per-item search.
class StrictDevice final : public Device {
 public:
  /// Makes huge integers, huge floats and a flag byte with every bit but one set.
  static constexpr int poisonByte = 0x7f;

  DeviceKind kind() const override { return DeviceKind::Strict; }

  std::string description() const override { return "strict test device"; }

  std::shared_ptr<void> allocate(int64_t bytes) override;
  void copyToDevice(void* target, const Bytes& source) override;
  void copyToHost(Bytes target, const void* source) override;
  void copyWithin(void* target, const void* source, int64_t bytes) override;
  void exclusiveSum(Span<int64_t> values) override;
  void reduce(Span<const int64_t> values, Reduction reduction, Span<int64_t> result) override;
  void sortByKey(Span<int64_t> keys, Span<int64_t> values) override;

  void launch(std::type_index kernel, int64_t count, const std::function<void(int64_t)>& runItem);

  /// Plays a full GPU: the nth allocation from now, counted from 1, throws DeviceError.
  void failAllocation(int64_t nth) { allocationsUntilFailure_ = nth; }

  const std::set<std::type_index>& launchedKernels() const { return launchedKernels_; }

  /// What a GPU would have been asked for, besides the waits.
  struct Traffic {
    int64_t launches = 0;
    int64_t libraryCalls = 0;
    int64_t uploadedBytes = 0;
    int64_t downloadedBytes = 0;
  };

  const Traffic& traffic() const { return traffic_; }

 protected:
  void finishWork() override;

 private:
  struct Download {
    Bytes target;
    Bytes values;
  };

  int64_t allocationsUntilFailure_ = 0;
  Traffic traffic_;
  std::vector<Download> downloads_;
  std::set<std::type_index> launchedKernels_;
};

}  // namespace batchscope
