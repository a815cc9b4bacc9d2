#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/core/dump.h"

namespace batchscope::samples {

/// Each value must fit into 32 bits.
HostArray<int32_t> narrowedToInt32(std::span<const int64_t> values);

Tensor integerTensor(Shape shape, const std::vector<int64_t>& values);
Tensor offsetTensor(const std::vector<int64_t>& offsets);

NamedTensor setting(std::string name, int64_t value);

Dump dumpHolding(const std::vector<NamedTensor>& tensors);

}  // namespace batchscope::samples
