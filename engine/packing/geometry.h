#pragma once

#include <cstdint>
#include <optional>

#include "engine/core/settings.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

/// Under context parallelism, each THD sequence is padded to a multiple of this.
inline int64_t unitFor(int64_t cp) {
  return cp > 1 ? 2 * cp : 1;
}

/// How sequences are laid out.
struct Geometry {
  Layout layout = Layout::Thd;
  int64_t cp = 1;
  int64_t tp = 1;
  int64_t tokenAlignment = 1;
  std::optional<int64_t> cpRank;

  int64_t unit() const { return unitFor(cp); }
};

/// Throws Error, naming the flag, for settings that do not go together.
Geometry geometryOf(const Settings& settings);

/// Returns the options that can have no effect under these settings.
OptionList inapplicableOptions(const Settings& settings);

}  // namespace batchscope::packing
