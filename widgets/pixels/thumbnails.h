#pragma once

// These functions paint thumbnails beside the tokens that stand for them.

#include "widgets/common/lane.h"
#include "widgets/pixels/picture_store.h"

namespace batchscope::widgets {

/// Paints each picture over its slots: an image with its name, a video as a strip of frames, and a
/// sound as its spectrogram.
void paintPictureLane(const LaneFrame& frame, PictureStore& store);

/// Paints a thumbnail at the left of `room`, with a frame around it. Returns where it went.
QRect paintThumbnail(QPainter& painter, const QRect& room, PictureStore& store, PictureKey key);

/// Returns the size that a picture's thumbnail has at this height.
QSize thumbnailSize(const pixels::Picture& picture, int height);

}  // namespace batchscope::widgets
