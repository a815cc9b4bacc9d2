#pragma once

// The released implementations of M-RoPE, which disagree.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/positions/layout.h"

namespace batchscope::positions {

/// How far the next position is past a vision segment's start.
enum class Advance : uint8_t {
  Full,     ///< It advances past the largest position that the segment uses.
  Spatial,  ///< It advances by the larger of height and width, whatever the time is.
  Width,    ///< It advances by the width, but as `Full` does after the last image.
};

struct Variant {
  std::string_view name;
  std::string_view releases;
  Numbering timedVideo = Numbering::Binary32Time;
  Advance advance = Advance::Full;
  double padValue = 0;
  bool deltaCountsPadding = false;
  bool isAccepted = false;  ///< If it is set, the variant counts as right when none is named.
  bool hasConstantText = false;

  /// TGI takes one compact prompt of text and images, and gives int32 [S, 3].
  bool isTgi() const { return advance == Advance::Width; }
};

inline constexpr std::array<Variant, 9> variants{{
    {.name = "hf-4.51",
     .releases = "transformers 4.49 and 4.51; vLLM before 2026",
     .padValue = 1,
     .deltaCountsPadding = true,
     .isAccepted = true},
    {.name = "hf-4.57",
     .releases = "transformers 4.52 to 5.2",
     .timedVideo = Numbering::WholeSeconds,
     .padValue = 1,
     .deltaCountsPadding = true,
     .isAccepted = true},
    {.name = "hf-5.3",
     .releases = "transformers 5.3.0, a released bug",
     .timedVideo = Numbering::Released53,
     .advance = Advance::Spatial},
    {.name = "hf-5.17",
     .releases = "transformers 5.6 to 5.17",
     .timedVideo = Numbering::WholeSeconds,
     .advance = Advance::Spatial,
     .isAccepted = true},
    {.name = "hf-5.27",
     .releases = "transformers 5.27",
     .timedVideo = Numbering::Binary32Interval,
     .isAccepted = true},
    {.name = "vllm",
     .releases = "vLLM since January 2026",
     .timedVideo = Numbering::Binary64Time,
     .isAccepted = true},
    {.name = "tgi", .releases = "text-generation-inference 3.3.7", .advance = Advance::Width},
    {.name = "tgi-kernel",
     .releases = "the CUDA kernel drbh/mrope_get_position_ids",
     .advance = Advance::Width,
     .hasConstantText = true},
    {.name = "omni",
     .releases = "the omni models in transformers 5.17 and 5.27",
     .padValue = 1,
     .isAccepted = true},
}};

inline constexpr std::array variantNames = [] {
  std::array<std::string_view, variants.size()> names;
  for (size_t index = 0; index < variants.size(); ++index) {
    names.at(index) = variants.at(index).name;
  }
  return names;
}();

/// Returns null for an unknown name.
inline const Variant* variantNamed(std::string_view name) {
  for (const Variant& variant : variants) {
    if (variant.name == name) {
      return &variant;
    }
  }
  return nullptr;
}

inline std::vector<std::string> namesOf(const std::vector<const Variant*>& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Variant* variant : list) {
    names.emplace_back(variant->name);
  }
  return names;
}

}  // namespace batchscope::positions
