#pragma once

#include "engine/pixels/gallery.h"

namespace batchscope::pixels {

/// Gives pictures the slots of their placeholders, where the two can be paired beyond doubt, and
/// finds the dummies.
void placePictures(const Context& context, const intake::Batch& batch, Gallery& gallery);

}  // namespace batchscope::pixels
