#pragma once

// How messages name elements, cells and pixels.

#include <string>
#include <string_view>

#include "engine/core/context.h"
#include "kernels/bev/layout.h"

namespace batchscope::bev {

/// Returns a text such as "3 elements of feat are `seen`; first at [0, 2, 5]".
std::string elementsText(const NamedTensor& given, int64_t count, int64_t first,
                         std::string_view seen);

/// Returns the text of one element, exactly as the dump has it.
std::string storedText(const Context& context, const Tensor& tensor, int64_t index);

/// Returns a text such as "b,z,y,x = 0,0,64,70".
std::string cellText(const Grid& grid, int64_t cell);

/// Returns a text such as "sample 0, camera 2, row 3, column 9".
std::string pixelText(const Frustum& frustum, int64_t pixel);

/// Returns the text of the point's pixel with its bin, as in "sample 0, camera 2, row 3, column 9,
/// bin 5".
std::string frustumPointText(const Frustum& frustum, int64_t point);

}  // namespace batchscope::bev
