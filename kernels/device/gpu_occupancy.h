#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kernels/device/nvml.h"

namespace batchscope {

/// What tells this process from the others on a GPU.
struct OwnPresence {
  int64_t pid = 0;
  bool hasContext = false;
};

/// Says why the GPU must be left alone, as in "is in use by process 4242", or returns nothing if it
/// is free.
std::optional<std::string> whyOccupied(const GpuUse& use, const OwnPresence& own);

}  // namespace batchscope
