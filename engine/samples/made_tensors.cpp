#include "engine/samples/made_tensors.h"

#include <algorithm>

namespace batchscope::samples {

HostArray<int32_t> narrowedToInt32(std::span<const int64_t> values) {
  HostArray<int32_t> narrow(std::ssize(values));
  std::ranges::transform(values, narrow.data(),
                         [](int64_t value) { return static_cast<int32_t>(value); });
  return narrow;
}

Tensor integerTensor(Shape shape, const std::vector<int64_t>& values) {
  return {DType::Int64, std::move(shape), HostArray<int64_t>::copyOf(values)};
}

Tensor offsetTensor(const std::vector<int64_t>& offsets) {
  return {DType::Int32, {std::ssize(offsets)}, narrowedToInt32(offsets)};
}

NamedTensor setting(std::string name, int64_t value) {
  return {std::move(name), integerTensor({}, {value})};
}

Dump dumpHolding(const std::vector<NamedTensor>& tensors) {
  Dump dump;
  dump.add(tensors);
  return dump;
}

}  // namespace batchscope::samples
