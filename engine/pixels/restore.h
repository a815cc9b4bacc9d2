#pragma once

// Reading the pixels of a picture. Only one step is in memory at a time.

#include "engine/pixels/gallery.h"

namespace batchscope::pixels {

struct NonFinite {
  void add(const NonFinite& later) {
    first = count == 0 ? later.first : first;
    count += later.count;
  }

  int64_t count = 0;
  int64_t first = 0;  ///< It is a flat index into the tensor.
};

struct Measured {
  PixelLayout layout;                    ///< Its size is that which the mask leaves.
  ChannelRanges ranges = emptyRanges();  ///< They leave the padding out.
  NonFinite nonFinite;
};

Measured measurePicture(const Context& context, const Picture& picture);
NonFinite findNonFinite(const Context& context, const Tensor& tensor);

/// Returns the normalisation to undo: the given one, else the likeliest, else one that shows all
/// values.
Normalisation normalisationFor(const Picture& picture, const ChannelRanges& ranges,
                               const std::optional<Normalisation>& given);

struct Frame {
  HostArray<uint8_t> rgb;  ///< It is [height, width, 3], and is empty if all of it was padding.
  int64_t height = 0;
  int64_t width = 0;
  Normalisation undone;
};

/// Restores one frame, so that its longer side has at most `mostSide` pixels. A spectrogram keeps
/// its lines, and comes as grey levels. Without a normalisation, the frame's own values decide.
Frame restorePicture(const Context& context, const Picture& picture, int64_t frame,
                     const std::optional<Normalisation>& given, int64_t mostSide = INT32_MAX);

}  // namespace batchscope::pixels
