#include "engine/bev/point_list.h"

#include <algorithm>

namespace batchscope::bev {

PointList::PointList(Device& device, const Problem& problem)
    : sizes(problem.sizes()),
      sources(problem.operands.ranks.depth.download(device)),
      pixels(problem.operands.ranks.feat.download(device)),
      cells(problem.operands.ranks.bev.download(device)),
      starts(problem.operands.intervals.starts.download(device)),
      lengths(problem.operands.intervals.lengths.download(device)),
      depth(problem.operands.depth.download(device)),
      feat(problem.operands.feat.download(device)),
      runStarts_(problem.ownCells.intervals.starts.download(device)),
      runLengths_(problem.ownCells.intervals.lengths.download(device)) {}

Operands PointList::upload(Device& device) const {
  return {sizes,
          {{device, sources}, {device, pixels}, {device, cells}},
          {{device, starts}, {device, lengths}},
          {device, depth},
          {device, feat}};
}

std::vector<Contributor> PointList::contributorsOf(int64_t cell) const {
  const int64_t* first = std::ranges::lower_bound(runStarts_, cell, {},
                                                  [this](int64_t start) { return cells[start]; });
  std::vector<Contributor> contributors;
  for (int64_t run = first - runStarts_.begin();
       run < runStarts_.size() && cells[runStarts_[run]] == cell; ++run) {
    for (int64_t point = runStarts_[run]; point < runStarts_[run] + runLengths_[run]; ++point) {
      const int64_t source = sources[point];
      contributors.push_back({point, sizes.frustum.placeOf(source), sizes.frustum.pixelOf(source),
                              depth.empty() ? std::nullopt : std::optional(depth[source])});
    }
  }
  return contributors;
}

}  // namespace batchscope::bev
