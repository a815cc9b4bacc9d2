#pragma once

// Pictures that are stored as rows of patches.

#include "engine/pixels/gallery.h"
#include "engine/pixels/image_model.h"

namespace batchscope::pixels {

/// Cuts the rows of `fields`, which follow each other, by the [n,3] grids of Qwen and its like.
/// `model` may be null.
void addGriddedPictures(const Context& context, const Settings& settings, const ImageModel* model,
                        const std::vector<const intake::Field*>& fields, const Tensor& grids,
                        PictureKind kind, Gallery& gallery);

/// Reads [n, patches, values], padded alike for all images, as SigLIP 2 and Gemma 4 have it.
/// Returns whether the batch says how the patches lie.
bool addPaddedPatches(const Context& context, const intake::Batch& batch,
                      const intake::Field& field, Gallery& gallery);

}  // namespace batchscope::pixels
