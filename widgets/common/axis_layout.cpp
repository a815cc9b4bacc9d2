#include "widgets/common/axis_layout.h"

#include <algorithm>
#include <cmath>

namespace batchscope::widgets {
namespace {

int64_t floorOf(double position) {
  return static_cast<int64_t>(std::floor(position));
}

int64_t ceilingOf(double position) {
  return static_cast<int64_t>(std::ceil(position));
}

}  // namespace

int AxisScale::xOf(int64_t index) const {
  constexpr double farOutside = 30000;
  const double x = (static_cast<double>(index) - window.first) * pixelsPerElement();
  return left + static_cast<int>(std::floor(std::clamp(x, -farOutside, width + farOutside)));
}

int64_t AxisScale::indexAt(int x) const {
  const int64_t index = ceilingOf(positionAt(x + 1)) - 1;
  return std::clamp<int64_t>(index, 0, std::max<int64_t>(length - 1, 0));
}

IndexRange AxisScale::visible() const {
  return IndexRange{floorOf(window.first), ceilingOf(window.first + window.span)}.clippedTo(
      {0, length});
}

std::vector<Cell> AxisScale::cells() const {
  const IndexRange shown = visible();
  std::vector<Cell> all;
  if (pixelsPerElement() >= 1) {
    for (int64_t index = shown.begin; index < shown.end; ++index) {
      all.push_back({IndexRange::one(index), xOf(index), std::max(xOf(index + 1), xOf(index) + 1)});
    }
    return all;
  }

  all.reserve(width);
  int64_t begin = shown.begin;
  for (int x = left; x < right() && begin < shown.end; ++x) {
    const int64_t end = x + 1 == right() ? shown.end : std::min(indexAt(x) + 1, shown.end);
    if (end > begin) {
      all.push_back({{begin, end}, x, x + 1});
      begin = end;
    }
  }
  return all;
}

std::vector<SegmentCell> AxisScale::segmentCells(std::span<const int64_t> offsets,
                                                 int leastWidth) const {
  const auto segmentAt = [&](int64_t index) {
    return std::ranges::upper_bound(offsets, index) - offsets.begin() - 1;
  };
  const IndexRange shown = visible();
  std::vector<SegmentCell> all;
  if (shown.empty()) {
    return all;
  }

  bool folding = false;
  for (int64_t segment = segmentAt(shown.begin); offsets[segment] < shown.end;) {
    const int begin = xOf(offsets[segment]);
    const bool narrow = xOf(offsets[segment + 1]) - begin < leastWidth;
    // A narrow segment takes along all that end within the next few pixels.
    const int64_t next =
        narrow ? std::max<int64_t>(segment + 1, segmentAt(indexAt(begin + leastWidth - 1)))
               : segment + 1;
    if (narrow && folding) {
      all.back().segments.end = next;
      all.back().right = xOf(offsets[next]);
    } else {
      all.push_back({{segment, next}, begin, xOf(offsets[next])});
    }
    folding = narrow;
    segment = next;
  }
  return all;
}

int64_t AxisScale::tickStep(int leastWidth) const {
  return std::llround(roundStep(std::max(leastWidth / pixelsPerElement(), 1.0)));
}

double roundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) {
      return factor * power;
    }
  }
  return 10 * power;
}

bool anyWithin(std::span<const int64_t> indices, IndexRange range) {
  const auto first = std::ranges::lower_bound(indices, range.begin);
  return first != indices.end() && *first < range.end;
}

}  // namespace batchscope::widgets
