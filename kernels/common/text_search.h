#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/device/buffer.h"

namespace batchscope {

/// The text of each id of a vocabulary, end to end.
struct TokenTexts {
  HostArray<int64_t> offsets;
  HostArray<uint8_t> bytes;
};

/// Returns the indices of the tokens in which `wanted` begins, in rising order. ASCII letters match
/// in either case.
Buffer<const int64_t> findText(Device& device, Span<const int64_t> ids, const TokenTexts& texts,
                               std::string_view wanted);

}  // namespace batchscope
