#include "kernels/bev/arrangement.h"

#include <array>

namespace batchscope::bev {

Arrangement::Arrangement(const Grid& grid, int64_t channels, std::string_view order, char mirrored)
    : rows_(grid.cells()), channels_(channels) {
  const std::array<Axis, fastest + 1> named{{{grid.samples, grid.cellsPerSample()},
                                             {grid.z, grid.cellsPerLevel()},
                                             {grid.y, grid.x},
                                             {grid.x, 1},
                                             {channels, 0}}};
  int64_t stride = 1;
  for (int place = fastest; place >= 0; --place) {
    const char name = order.at(place);
    Axis axis = named.at(channelsLast.find(name));
    if (name == mirrored) {
      firstRow_ = (axis.size - 1) * axis.rowStep;
      axis.rowStep = -axis.rowStep;
    }
    if (name == 'c') {
      channelStride_ = stride;
    }
    stride *= axis.size;
    axes_[place] = axis;
  }
}

}  // namespace batchscope::bev
