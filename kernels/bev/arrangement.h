#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/bev/layout.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::bev {

/// A place in a table that has a row for each cell or pixel, and a column for each channel.
struct TableEntry {
  int64_t row = 0;
  int64_t channel = 0;
};

/// Says how a table of rows and channels lies in a tensor's memory.
class Arrangement {
 public:
  Arrangement() = default;

  /// `order` names the axes, slowest first, as in "bczyx". The axis named by `mirrored`, if any,
  /// runs backwards.
  Arrangement(const Grid& grid, int64_t channels, std::string_view order, char mirrored = 0);

  BATCHSCOPE_KERNEL int64_t rows() const { return rows_; }

  BATCHSCOPE_KERNEL int64_t channels() const { return channels_; }

  BATCHSCOPE_KERNEL int64_t size() const { return rows_ * channels_; }

  /// A line runs along the fastest axis.
  BATCHSCOPE_KERNEL int64_t lineLength() const { return axes_[fastest].size; }

  BATCHSCOPE_KERNEL int64_t lines() const { return size() / lineLength(); }

  BATCHSCOPE_KERNEL TableEntry startOfLine(int64_t line) const {
    TableEntry entry{firstRow_, 0};
    for (int axis = fastest - 1; axis >= 0; --axis) {
      const int64_t above = quotientOf(line, axes_[axis].size);
      entry = axes_[axis].advanced(entry, line - above * axes_[axis].size);
      line = above;
    }
    return entry;
  }

  BATCHSCOPE_KERNEL TableEntry along(TableEntry start, int64_t steps) const {
    return axes_[fastest].advanced(start, steps);
  }

  BATCHSCOPE_KERNEL TableEntry entryAt(int64_t offset) const {
    return along(startOfLine(offset / lineLength()), offset % lineLength());
  }

  BATCHSCOPE_KERNEL int64_t channelStride() const { return channelStride_; }

  BATCHSCOPE_KERNEL int64_t offsetOf(TableEntry entry) const {
    int64_t offset = 0;
    for (const Axis& axis : axes_) {
      offset = offset * axis.size + axis.indexOf(entry);
    }
    return offset;
  }

  /// Returns whether, in each channel, `count` rows from `first` on are neighbours in memory.
  BATCHSCOPE_KERNEL bool liesInLine(int64_t first, int64_t count) const {
    return axes_[fastest].rowStep == 1 && takeDigit(first, lineLength()) + count <= lineLength();
  }

 private:
  struct Axis {
    int64_t size = 1;
    int64_t rowStep = 0;  ///< It is 0 for the channel axis, and negative for a mirrored axis.

    BATCHSCOPE_KERNEL TableEntry advanced(TableEntry entry, int64_t steps) const {
      return {entry.row + steps * rowStep, entry.channel + (rowStep == 0 ? steps : 0)};
    }

    BATCHSCOPE_KERNEL int64_t indexOf(TableEntry entry) const {
      if (rowStep == 0) {
        return entry.channel;
      }
      takeDigit(entry.row, rowStep < 0 ? -rowStep : rowStep);
      const int64_t index = takeDigit(entry.row, size);
      return rowStep < 0 ? size - 1 - index : index;
    }
  };

  static constexpr int fastest = 4;

  Axis axes_[fastest + 1];
  int64_t rows_ = 0;
  int64_t channels_ = 0;
  int64_t firstRow_ = 0;
  int64_t channelStride_ = 1;
};

inline constexpr std::string_view channelsFirst = "bczyx";
inline constexpr std::string_view channelsLast = "bzyxc";

}  // namespace batchscope::bev
