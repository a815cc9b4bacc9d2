#pragma once

// The ways in which the rules on pooling word their offenders.

#include <functional>
#include <string>

#include "engine/bev/wording.h"
#include "engine/report/collector.h"
#include "kernels/bev/layout.h"

namespace batchscope::bev {

/// Makes a message from the number of offenders and the first of them.
using Describe = std::function<std::string(int64_t count, int64_t first)>;

/// Reports the marked elements. Returns null, and adds nothing, if none is marked.
Finding* addMarked(Collector& collector, Device& device, const Rule& rule, std::string tensor,
                   Span<const uint8_t> marks, uint8_t bits, const Describe& describe);

/// Reports the marked elements with a message such as "3 points are `seen`; first at point 7",
/// which ends in what `detailOf` says of that first one. Returns null if none is marked.
Finding* addMarkedItems(Collector& collector, Device& device, const Rule& rule, std::string tensor,
                        Span<const uint8_t> marks, uint8_t bits, std::string_view unit,
                        std::string_view seen, const std::function<std::string(int64_t)>& detailOf);

/// Reports the cameras, counted through all samples, that are not sound. The message says that each
/// of them "has `fault`". Returns null if all are sound.
Finding* addCameras(Collector& collector, const Rule& rule, std::string tensor,
                    const Frustum& frustum, std::string_view fault,
                    const std::function<bool(int64_t image)>& isSound);

}  // namespace batchscope::bev
