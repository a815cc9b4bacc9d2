#include "widgets/pixels/pictures_viewer.h"

#include <algorithm>

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/pixels/picture_canvas.h"

namespace batchscope::widgets {

PicturesViewer::PicturesViewer(QWidget* parent)
    : QWidget(parent),
      store_(new PictureStore(this)),
      canvas_(new PictureCanvas),
      caption_(mutedLabel({})),
      slider_(new QSlider(Qt::Horizontal)) {
  caption_->setObjectName("picture-caption");
  caption_->setMinimumWidth(1);
  slider_->setObjectName("picture");
  slider_->setAccessibleName(tr("Picture"));
  slider_->setPageStep(1);
  slider_->setMaximumWidth(16 * fontMetrics().height());
  auto* head = new QHBoxLayout;
  head->setContentsMargins(14, 6, 14, 4);
  head->addWidget(caption_, 2);
  head->addWidget(slider_, 1);
  QVBoxLayout* column = tightColumn(this);
  column->addLayout(head);
  column->addWidget(canvas_, 1);
  setFocusProxy(slider_);
  connect(slider_, &QSlider::valueChanged, this, &PicturesViewer::showFrame);
  connect(store_, &PictureStore::changed, this, &PicturesViewer::showFrame);
}

void PicturesViewer::setSummary(std::shared_ptr<const pixels::PixelsSummary> summary) {
  offsets_ = {0};
  for (size_t place = 0; summary && place < summary->gallery.pictures.size(); ++place) {
    offsets_.push_back(offsets_.back() + summary->gallery.pictures[place].frameCount());
  }
  const QSignalBlocker blocker(slider_);
  slider_->setMaximum(static_cast<int>(std::clamp<int64_t>(offsets_.back() - 1, 0, INT32_MAX)));
  slider_->setVisible(offsets_.back() > 1);
  store_->setSummary(std::move(summary));
}

void PicturesViewer::showFrame() {
  if (offsets_.size() == 1) {
    canvas_->setPicture({}, {});
    return;
  }
  const int64_t place = std::ranges::upper_bound(offsets_, slider_->value()) - offsets_.begin() - 1;
  const PictureKey key{place, slider_->value() - offsets_[place], true};
  const pixels::Picture& picture = store_->gallery().pictures[place];
  store_->ask(key);
  const QImage image = store_->image(key);
  const QSize size =
      picture.mask && !image.isNull()
          ? image.size()
          : QSize(static_cast<int>(picture.layout.width), static_cast<int>(picture.layout.height));
  // The last frame stays until the next one is there, so that a drag does not flicker.
  if (!image.isNull() || store_->nextWanted().empty()) {
    canvas_->setPicture(image, size);
  }
  std::string text = picture.origin.empty()
                         ? fmt::format("picture {} of {}", key.frame, grouped(picture.frameCount()))
                         : picture.name();
  if (picture.kind == pixels::PictureKind::Video && !picture.origin.empty()) {
    text += fmt::format(", frame {}", key.frame);
  }
  text += fmt::format(" · {} × {}", size.height(), size.width());
  if (const QString undone = image.text("undone"); !undone.isEmpty()) {
    text += " · stored with " + undone.toStdString();
  }
  caption_->setText(shown(text));
}

}  // namespace batchscope::widgets
