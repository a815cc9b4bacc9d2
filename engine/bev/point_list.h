#pragma once

#include <optional>
#include <vector>

#include "engine/bev/problem.h"

namespace batchscope::bev {

/// A point, as one of those that fall in a cell.
struct Contributor {
  int64_t point = 0;
  FrustumPlace source;
  int64_t pixel = 0;
  std::optional<float> weight;
};

/// A problem's operands in host memory, where looking something up launches nothing.
class PointList {
 public:
  PointList() = default;
  PointList(Device& device, const Problem& problem);

  Operands upload(Device& device) const;

  int64_t size() const { return cells.size(); }

  /// Returns the points that fall in a cell, in the order of the point array.
  std::vector<Contributor> contributorsOf(int64_t cell) const;

  Sizes sizes;
  HostArray<int64_t> sources;  ///< These are the ranks_depth.
  HostArray<int64_t> pixels;   ///< These are the ranks_feat.
  HostArray<int64_t> cells;    ///< These are the ranks_bev.
  HostArray<int64_t> starts;
  HostArray<int64_t> lengths;
  HostArray<float> depth;
  HostArray<float> feat;

 private:
  // These are the runs of points that share a cell, sorted by that cell.
  HostArray<int64_t> runStarts_;
  HostArray<int64_t> runLengths_;
};

}  // namespace batchscope::bev
