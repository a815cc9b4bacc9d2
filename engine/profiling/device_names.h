#pragma once

// Which GPU a device's name, or the name of a folder, speaks of.

#include <string>
#include <string_view>

namespace batchscope::profiling {

struct GpuModel {
  /// Returns whether both name a GPU, and cannot be the same one.
  bool contradicts(const GpuModel& other) const;

  std::string model;  ///< It is a word such as "h100", and is empty if the name tells none.
  std::string board;  ///< It is "sxm", "pcie" or "nvl", if the name says so.
};

/// Reads a name such as "NVIDIA A100-SXM4-80GB".
GpuModel gpuOfDevice(std::string_view name);

/// Reads a name such as "h200_sxm". One with any other word, such as h100_vs_a100 or h100_cluster,
/// promises nothing about the tables in it, and so tells no model.
GpuModel gpuOfFolder(std::string_view name);

}  // namespace batchscope::profiling
