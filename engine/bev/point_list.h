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

  /// By position.
  std::vector<Contributor> contributorsOf(int64_t cell) const;

  Sizes sizes;
  HostArray<int64_t> sources;  ///< ranks_depth
  HostArray<int64_t> pixels;   ///< ranks_feat
  HostArray<int64_t> cells;    ///< ranks_bev
  HostArray<int64_t> starts;
  HostArray<int64_t> lengths;
  HostArray<float> depth;
  HostArray<float> feat;

 private:
  // The runs of points that share a cell, by cell.
  HostArray<int64_t> runStarts_;
  HostArray<int64_t> runLengths_;
};

}  // namespace batchscope::bev
