#pragma once

// The rest of the engine, other areas included, may use this much of pictures.

#include "engine/area/area.h"
#include "engine/pixels/restore.h"
#include "engine/pixels/stacks.h"

namespace batchscope::pixels {

const Area& area();

/// What the check of a batch's pictures has found them to be.
struct PixelsSummary {
  /// Returns a text such as "2 images, with CLIP's mean and deviation (guessed)".
  std::string headline() const;
  /// Writes its keys into the object that is open.
  void writeJson(JsonWriter& json) const;

  Gallery gallery;
  /// It is the given one, or that which the values of all pictures suggest, if they were read.
  std::optional<Normalisation> normalisation;
};

/// Returns the pictures that a tensor holds: those of `ofBatch`, which may be null, if they are in
/// it. Otherwise a tensor that is shaped as images gives one video without an origin, and any other
/// gives null.
std::shared_ptr<const PixelsSummary> picturesInTensor(const Tensor& tensor,
                                                      const PixelsSummary* ofBatch);

}  // namespace batchscope::pixels
