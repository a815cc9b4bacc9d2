#pragma once

// Pictures that are stored whole, in stacks.

#include "engine/pixels/gallery.h"
#include "engine/pixels/image_model.h"

namespace batchscope::pixels {

/// Returns the layout of each image in a tensor whose last axes are [3,H,W] or [H,W,3].
std::optional<PixelLayout> stackLayoutOf(const Shape& shape);

/// Returns whether the field is such a stack. `model` may be null.
bool addStackedPictures(const Context& context, const intake::Batch& batch, const ImageModel* model,
                        const intake::Field& field, PictureKind kind, Gallery& gallery);

/// A plain stack may hold the tiles of images, so it starts as one group. This makes a group of
/// each of its pictures once the placeholders, or the rows, show that they are separate images.
void ungroupSeparateImages(const intake::Batch& batch, Gallery& gallery);

}  // namespace batchscope::pixels
