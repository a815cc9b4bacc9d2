#pragma once

// What intake must know of a mask and of positions before it can find any span. Each is one pass,
// and both share one wait. Devices agree exactly.

#include <cstdint>
#include <optional>

#include "kernels/device/buffer.h"

namespace batchscope::intake {

class MaskSurvey {
 public:
  MaskSurvey() = default;

  /// The ids may be empty.
  MaskSurvey(Device& device, Span<const int64_t> mask, Span<const int64_t> ids);

  /// These return the extremes of the mask, which are both 1 if there is no mask.
  int64_t least() const;
  int64_t greatest() const;

  /// Returns the id of the first slot whose mask is 0.
  std::optional<int64_t> firstHiddenId() const;

 private:
  Fetch<int64_t> found_;
  bool hasMask_ = false;
  bool hasIds_ = false;
};

class PositionSurvey {
 public:
  /// An empty mask hides nothing.
  PositionSurvey(Device& device, Span<const int64_t> positions, Span<const int64_t> mask);

  /// Returns a flag for each slot, which is 1 where its position is 0.
  const Buffer<const uint8_t>& atZero() const { return atZero_; }

  /// Returns the least unmasked position, or INT64_MAX if the mask hides them all. It is 0 without
  /// positions.
  int64_t base() const { return found_[0]; }

  /// Returns a buffer that holds only the base. It is empty without positions.
  const Buffer<const int64_t>& baseOnDevice() const { return base_; }

  /// Returns whether each position is 0, or 1 more than the one before it.
  bool alwaysCountsFromZero() const { return found_[1] == 0; }

 private:
  Buffer<const uint8_t> atZero_;
  Buffer<const int64_t> base_;
  Fetch<int64_t> found_;
};

}  // namespace batchscope::intake
