#pragma once

#include "kernels/bev/diagnosis.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::bev {

struct SurveyRow {
  static constexpr int weight = 32;

  Span<const double> reference;
  Span<const float> supplied;
  Span<const float> marks;
  float leastMark;
  Span<RowAgreement> rows;
  Span<int64_t> wrongInChannels;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    RowAgreement agreement{};
    for (int64_t channel = 0; channel < wrongInChannels.size(); ++channel) {
      const int64_t at = row * wrongInChannels.size() + channel;
      agreement.product += reference[at] * supplied[at];
      agreement.square += reference[at] * reference[at];
      if (marks[at] >= leastMark) {
        ++agreement.wrong;
        atomically<Atomic::Add>(wrongInChannels[channel], 1);
      }
    }
    rows[row] = agreement;
  }
};

struct ScaleCamera {
  Span<const float> depth;
  int64_t pointsPerImage;
  Span<const float> factors;
  Span<float> scaled;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    scaled[point] = depth[point] * factors[quotientOf(point, pointsPerImage) % factors.size()];
  }
};

struct ShortenInterval {
  Span<const int64_t> lengths;
  int64_t cut;
  int64_t most;
  Span<int64_t> shorter;

  BATCHSCOPE_KERNEL void operator()(int64_t interval) const {
    shorter[interval] = lesser(greater<int64_t>(lengths[interval] - cut, 0), most);
  }
};

struct FlagColumn {
  Span<const int64_t> cells;
  Grid grid;
  Span<uint8_t> columns;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const GridPlace at = grid.placeOf(cells[index]);
    raiseFlag(columns[(at.sample * grid.y + at.y) * grid.x + at.x]);
  }
};

/// Runs over the lines of the grid, through all samples.
struct CountCoverage {
  static constexpr int weight = 256;

  Span<const uint8_t> columns;
  Grid grid;
  GridFrame frame;
  double ringWidth;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t line) const {
    const double y = frame.corner.y + (static_cast<double>(line % grid.y) + 0.5) * frame.step.y;
    int64_t bin = 0;
    int64_t run = 0;
    for (int64_t column = 0; column < grid.x; ++column) {
      const double x = frame.corner.x + (static_cast<double>(column) + 0.5) * frame.step.x;
      const auto ring =
          static_cast<int64_t>(lesser(coverageRings - 1.0, sqrt(x * x + y * y) / ringWidth));
      const int64_t own =
          2 * (ring * coverageSectors + sectorOf(x, y)) + columns[line * grid.x + column];
      if (own != bin) {
        atomically<Atomic::Add>(counts[bin], run);
        bin = own;
        run = 0;
      }
      ++run;
    }
    atomically<Atomic::Add>(counts[bin], run);
  }

  BATCHSCOPE_KERNEL static int sectorOf(double x, double y) {
    constexpr double tangentOfHalfSector = 0.41421356237309503;
    int turns = x > 0 ? 1 : 3;
    if (fabs(y) <= tangentOfHalfSector * fabs(x)) {
      turns = x > 0 ? 0 : 4;
    } else if (fabs(x) <= tangentOfHalfSector * fabs(y)) {
      turns = 2;
    }
    return y >= 0 ? turns : (coverageSectors - turns) % coverageSectors;
  }
};

struct ProjectPoint {
  static constexpr int weight = 8;

  Span<const float> points;
  int64_t width;
  Span<const Projection> cameras;
  double imageHeight;
  double imageWidth;
  Span<SeenPoint> seen;

  BATCHSCOPE_KERNEL void operator()(int64_t item) const {
    const int64_t count = points.size() / width;
    const int64_t first = item % count * width;
    const Vector3 at =
        cameras[item / count].of({points[first], points[first + 1], points[first + 2]});
    const bool isSeen =
        at.z > 0.1 && at.x >= 0 && at.x < imageWidth && at.y >= 0 && at.y < imageHeight;
    seen[item] = isSeen
                     ? SeenPoint{static_cast<float>(at.x / imageWidth),
                                 static_cast<float>(at.y / imageHeight), static_cast<float>(at.z)}
                     : SeenPoint{};
  }
};

}  // namespace batchscope::bev
