#include "engine/positions/grids.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/positions/declarations.h"

namespace batchscope::positions {
namespace {

GridList readGridList(const Context& context, const intake::Batch& batch,
                      const intake::Role& role) {
  const intake::Field* field = batch.find(role);
  if (field == nullptr) {
    if (!batch.findList(role.name()).empty()) {
      failUnsupported("{} is a list that holds more than grids of three integers.", role.name());
    }
    return {};
  }
  const Tensor& tensor = *field->tensor();
  const bool holdsGrids = (tensor.rank() == 1 || tensor.rank() == 2) &&
                          tensor.shape().back() == 3 && isInteger(tensor.dtype());
  if (tensor.size() > 0 && !holdsGrids) {
    failUnsupported("{} is {}, and should be integers of the shape [n, 3].", field->origin,
                    tensor.typeText());
  }
  const HostArray<int64_t> values = context.integersOnHost(tensor);
  GridList list{field->origin};
  for (int64_t first = 0; first < values.size(); first += 3) {
    list.grids.push_back({values[first], values[first + 1], values[first + 2]});
  }
  return list;
}

}  // namespace

bool Grids::anyVideoHasSteps() const {
  return std::ranges::any_of(videos.grids, [](const Grid& grid) { return grid[0] > 1; });
}

Grids readGrids(const Context& context, const intake::Batch& batch) {
  Grids grids{readGridList(context, batch, imageGridsRole),
              readGridList(context, batch, videoGridsRole)};
  if (const intake::Field* field = batch.find(secondsRole)) {
    const HostArray<float> seconds =
        toFloat32(context.device, context.load(*field->tensor())).download(context.device);
    grids.secondsOrigin = field->origin;
    grids.seconds.assign(seconds.begin(), seconds.end());
  }
  return grids;
}

std::string gridText(const Grid& grid) {
  return fmt::format("{}", fmt::join(grid, "×"));
}

int64_t productOf(const Grid& grid) {
  if (std::ranges::min(grid) < 1) {
    return 0;
  }
  int64_t product = 1;
  for (const int64_t entry : grid) {
    if (__builtin_mul_overflow(product, entry, &product)) {
      return INT64_MAX;
    }
  }
  return product;
}

}  // namespace batchscope::positions
