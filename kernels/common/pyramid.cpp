#include "kernels/common/pyramid.h"

namespace batchscope {

// A level holds whole blocks only. What is left over is read from the level below.
template <class Summary>
Pyramid<Summary>::Pyramid(Device& device, const Buffer<const Value>& values)
    : values_(values.download(device)) {
  Buffer<Summary> level(device, values.size() / pyramidFanOut);
  launch(device, level.size(), SummariseValues<Summary>{values, level});
  while (!level.empty()) {
    levels_.push_back(level.download(device));
    const Buffer<Summary> below = level;
    level = Buffer<Summary>(device, below.size() / pyramidFanOut);
    launch(device, level.size(), MergeSummaries<Summary>{below, level});
  }
}

template class Pyramid<AnyMarks>;
template class Pyramid<MarkCounts>;
template class Pyramid<IntegerExtent>;
template class Pyramid<FloatExtent>;

}  // namespace batchscope
