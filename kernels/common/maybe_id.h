#pragma once

#include <cstdint>
#include <optional>

#include "kernels/device/span.h"

namespace batchscope {

/// An optional that kernels can hold.
struct MaybeId {
  MaybeId(std::optional<int64_t> id = std::nullopt)
      : given(id.has_value()), value(id.value_or(0)) {}

  BATCHSCOPE_KERNEL bool is(int64_t id) const { return given && id == value; }

  bool given;
  int64_t value;
};

BATCHSCOPE_KERNEL bool isAmong(Span<const int64_t> ids, int64_t id) {
  for (int64_t which = 0; which < ids.size(); ++which) {
    if (id == ids[which]) {
      return true;
    }
  }
  return false;
}

}  // namespace batchscope
