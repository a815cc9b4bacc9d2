#include "widgets/pixels/thumbnails.h"

#include <algorithm>

#include <QPainter>

#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

void paintPictureOverSlots(QPainter& painter, const QRect& rect, PictureStore& store,
                           int64_t place) {
  constexpr int leastWidth = 10;
  const pixels::Picture& picture = store.gallery().pictures[place];
  painter.fillRect(rect, mixed(theme().spliced, theme().canvas, 0.3));
  if (rect.width() < leastWidth) {
    return;
  }
  if (picture.kind == pixels::PictureKind::Audio) {
    painter.drawImage(rect, store.image({place}));
    return;
  }
  const int64_t count = std::clamp<int64_t>(
      rect.width() / (thumbnailSize(picture, rect.height()).width() + 2), 1, picture.steps);
  int right = rect.left();
  for (int64_t index = 0; index < count; ++index) {
    const QRect room(
        QPoint(rect.left() + static_cast<int>(index * rect.width() / count), rect.top()),
        rect.bottomRight());
    right = paintThumbnail(painter, room, store,
                           {place, index * picture.steps / count * picture.layout.depth})
                .right();
  }
  if (count == 1) {
    paintTextIfFits(painter, QRect(QPoint(right + 6, rect.top()), rect.bottomRight()),
                    shown(picture.name()), theme().text, Qt::AlignLeft | Qt::AlignVCenter);
  }
}

}  // namespace

QSize thumbnailSize(const pixels::Picture& picture, int height) {
  const int64_t width = picture.kind == pixels::PictureKind::Audio
                            ? int64_t{2} * height
                            : height * picture.layout.width / picture.layout.height;
  return {static_cast<int>(std::clamp<int64_t>(width, 1, int64_t{3} * height)), height};
}

QRect paintThumbnail(QPainter& painter, const QRect& room, PictureStore& store, PictureKey key) {
  const pixels::Picture& picture = store.gallery().pictures[key.place];
  const QImage image = store.image(key);
  const bool hasOwnShape = !image.isNull() && picture.kind != pixels::PictureKind::Audio;
  const QRect rect =
      fittedInto(room, hasOwnShape ? image.size() : thumbnailSize(picture, room.height()));
  painter.fillRect(rect, theme().track);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(rect, image);
  paintOutline(painter, rect, translucent(theme().text, 0.3), 1);
  return rect;
}

void paintPictureLane(const LaneFrame& frame, PictureStore& store) {
  const pixels::Gallery& gallery = store.gallery();
  const IndexRange inSight = frame.scale.visible();
  for (int64_t slot = inSight.begin; slot < inSight.end;) {
    const std::span<const int64_t> later = gallery.beginningIn({slot, inSight.end});
    const int64_t place = gallery.atSlot(slot).value_or(later.empty() ? -1 : later.front());
    if (place < 0) {
      break;
    }
    const IndexRange slots = gallery.pictures[place].slots;
    const QRect rect = rectOf(slots, frame.scale, frame.rect, 2) & frame.rect;
    paintPictureOverSlots(frame.painter, rect, store, place);
    // Pictures that end within this pixel would not show, so they are skipped.
    slot = std::max(slots.end, frame.scale.indexAt(rect.right() + 1));
  }
}

}  // namespace batchscope::widgets
