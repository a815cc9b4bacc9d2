#include "widgets/pixels/picture_store.h"

#include <algorithm>

#include "widgets/common/colour_scale.h"
#include "widgets/pixels/picture_canvas.h"

namespace batchscope::widgets {
namespace {

constexpr qsizetype mostKeptKilobytes = qsizetype{192} << 10;

/// Low pitches go to the bottom, and grey levels become colours.
QImage asSpectrogram(const QImage& grey) {
  const ColourScale scale{.low = 0, .high = 255};
  QImage coloured = grey.mirrored();
  for (int y = 0; y < coloured.height(); ++y) {
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(coloured.scanLine(y)), coloured.width())) {
      pixel = qRed(pixel) == qGreen(pixel) ? scale.colourOf(qRed(pixel)) : pixel;
    }
  }
  coloured.setText(recolouredKey, "yes");
  return coloured;
}

}  // namespace

PictureStore::PictureStore(QObject* parent) : QObject(parent), images_(mostKeptKilobytes) {}

QImage PictureStore::restore(const Context& context, const pixels::PixelsSummary& summary,
                             PictureKey key) {
  const pixels::Picture& picture = summary.gallery.pictures.at(key.place);
  const pixels::Frame frame =
      restorePicture(context, picture, key.frame, summary.normalisation, key.isLarge ? 3072 : 160);
  if (frame.rgb.empty()) {
    return {};
  }
  QImage image = QImage(frame.rgb.data(), static_cast<int>(frame.width),
                        static_cast<int>(frame.height), 3 * frame.width, QImage::Format_RGB888)
                     .convertToFormat(QImage::Format_RGB32);
  if (picture.kind == pixels::PictureKind::Audio) {
    return asSpectrogram(image);
  }
  image.setText("undone", QString::fromStdString(frame.undone.text()));
  return image;
}

void PictureStore::setSummary(std::shared_ptr<const pixels::PixelsSummary> summary) {
  constexpr size_t thumbnailsAhead = 24;
  if (summary == summary_) {
    return;
  }
  summary_ = std::move(summary);
  images_.clear();
  wanted_.clear();
  for (size_t index = 0; index < std::min(gallery().bySlot.size(), thumbnailsAhead); ++index) {
    note({gallery().bySlot[index]});
  }
  Q_EMIT wanted();
  Q_EMIT changed();
}

const pixels::Gallery& PictureStore::gallery() const {
  static const pixels::Gallery none;
  return summary_ ? summary_->gallery : none;
}

bool PictureStore::note(PictureKey key) {
  // While a slider is dragged, only the last frame counts.
  if (key.isLarge && !wanted_.contains(key)) {
    std::erase_if(wanted_, [](const PictureKey& each) { return each.isLarge; });
  }
  return !images_.contains(key) && wanted_.insert(key).second;
}

QImage PictureStore::image(PictureKey key) {
  if (note(key)) {
    QMetaObject::invokeMethod(this, &PictureStore::wanted, Qt::QueuedConnection);
  }
  const QImage* kept = images_.object(key);
  kept = kept != nullptr ? kept : images_.object({key.place, key.frame});
  return kept != nullptr ? *kept : QImage();
}

void PictureStore::ask(PictureKey key) {
  if (note(key)) {
    Q_EMIT wanted();
  }
}

std::vector<PictureKey> PictureStore::nextWanted() const {
  constexpr size_t mostAtOnce = 12;
  std::vector<PictureKey> next(wanted_.begin(), wanted_.end());
  std::ranges::stable_partition(next, &PictureKey::isLarge);
  next.resize(std::min(next.size(), !next.empty() && next.front().isLarge ? 1 : mostAtOnce));
  return next;
}

void PictureStore::keep(PictureKey key, const QImage& image) {
  wanted_.erase(key);
  images_.insert(key, new QImage(image), 1 + image.sizeInBytes() / 1024);
}

QRect fittedInto(const QRect& room, QSize picture) {
  const QSize size = picture.scaled(room.size(), Qt::KeepAspectRatio).expandedTo({1, 1});
  return {QPoint(room.left(), room.top() + (room.height() - size.height()) / 2), size};
}

}  // namespace batchscope::widgets
