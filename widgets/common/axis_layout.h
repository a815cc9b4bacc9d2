#pragma once

// These pure functions map indices on a long axis to pixels, both for painting and for hit testing.
// Their cost follows the width in pixels, and not the length of the axis.

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/index_range.h"

namespace batchscope::widgets {

/// The visible part of an axis. Element i covers [i, i + 1).
struct AxisWindow {
  double first = 0;
  double span = 1;

  double centre() const { return first + span / 2; }

  bool operator==(const AxisWindow&) const = default;
};

/// Elements, and the pixels from `left` up to `right` that show them.
struct Cell {
  IndexRange range;
  int left = 0;
  int right = 0;

  int width() const { return right - left; }
};

/// A run of one segment, or of several that are each too narrow to draw.
struct SegmentCell {
  IndexRange segments;
  int left = 0;
  int right = 0;
};

struct AxisScale {
  AxisWindow window;
  int64_t length = 0;
  int left = 0;
  int width = 1;

  int right() const { return left + width; }

  double pixelsPerElement() const { return width / window.span; }

  double positionAt(double x) const { return window.first + (x - left) / pixelsPerElement(); }

  /// Returns the pixel column in which an element begins. Far outside the window it is clamped.
  int xOf(int64_t index) const;

  /// Returns the element under a pixel column, or the nearest one.
  int64_t indexAt(int x) const;

  IndexRange visible() const;

  /// Returns a cell for each element, or for each pixel column if elements are narrower than that.
  /// Every visible element is in exactly one cell.
  std::vector<Cell> cells() const;

  /// `offsets` must rise strictly, from 0 to the axis's length.
  std::vector<SegmentCell> segmentCells(std::span<const int64_t> offsets, int leastWidth) const;

  /// Returns a step of 1, 2 or 5 times a power of ten that is at least `leastWidth` pixels wide.
  int64_t tickStep(int leastWidth) const;
};

/// Returns the smallest number of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least);

/// Returns whether any of the rising `indices` lies in `range`.
bool anyWithin(std::span<const int64_t> indices, IndexRange range);

}  // namespace batchscope::widgets
