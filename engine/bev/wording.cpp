#include "engine/bev/wording.h"

#include <fmt/core.h>

#include "engine/core/element.h"
#include "engine/core/text.h"

namespace batchscope::bev {

std::string elementsText(const NamedTensor& given, int64_t count, int64_t first,
                         std::string_view seen) {
  return fmt::format("{} of {} {} {}; first at {}", counted(count, "element"), given.name,
                     count == 1 ? "is" : "are", seen,
                     shapeText(indexOfFlat(first, given.tensor.shape())));
}

std::string storedText(const Context& context, const Tensor& tensor, int64_t index) {
  return elementText(elementAt(tensor.bytes(context.progress), tensor.dtype(), index),
                     tensor.dtype());
}

std::string cellText(const Grid& grid, int64_t cell) {
  const GridPlace place = grid.placeOf(cell);
  return fmt::format("b,z,y,x = {},{},{},{}", place.sample, place.z, place.y, place.x);
}

std::string pixelText(const Frustum& frustum, int64_t pixel) {
  const GridPlace place = frustum.pixelGrid().placeOf(pixel);
  return fmt::format("sample {}, camera {}, row {}, column {}", place.sample / frustum.cameras,
                     place.sample % frustum.cameras, place.y, place.x);
}

std::string frustumPointText(const Frustum& frustum, int64_t point) {
  return fmt::format("{}, bin {}", pixelText(frustum, frustum.pixelOf(point)),
                     frustum.placeOf(point).bin);
}

}  // namespace batchscope::bev
