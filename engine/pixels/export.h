#pragma once

// What the `pictures` command does.

#include "engine/pixels/restore.h"

namespace batchscope::pixels {

/// An image or a video that is no padding.
struct RealPicture {
  /// Returns a name such as "image.0".
  std::string key() const;
  /// Returns [H,W,3], with the frames before that for a video.
  Shape shape() const;

  Picture picture;
  Normalisation undone;
};

struct RealPictures {
  std::string toJson() const;

  std::vector<RealPicture> pictures;  ///< They are numbered anew, without the padding.
  int64_t width = 1;                  ///< It is the width of the batch's rows.
  std::vector<std::string> notes;     ///< They say which pixels gave no picture, and why.
  bool fitsGrids = true;
};

/// Throws Error, saying why, if the batch has no image or video that can be restored.
RealPictures listRealPictures(const Context& context, const intake::Batch& batch);

std::vector<NamedTensor> restoreAll(const Context& context, const RealPictures& all);

/// Makes the folder if need be, and returns the number of files.
int64_t writePngFiles(const Context& context, const RealPictures& all, const std::string& folder);

}  // namespace batchscope::pixels
