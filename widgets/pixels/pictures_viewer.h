#pragma once

#include <QWidget>

#include "widgets/pixels/picture_store.h"

class QLabel;
class QSlider;

namespace batchscope::widgets {

class PictureCanvas;

/// Shows all pictures of a store, one frame at a time.
class PicturesViewer : public QWidget {
  Q_OBJECT

 public:
  explicit PicturesViewer(QWidget* parent = nullptr);

  PictureStore& store() const { return *store_; }

  void setSummary(std::shared_ptr<const pixels::PixelsSummary> summary);

 private:
  void showFrame();

  PictureStore* store_;
  PictureCanvas* canvas_;
  QLabel* caption_;
  QSlider* slider_;
  std::vector<int64_t> offsets_{0};  ///< Each picture's frames begin at one of these.
};

}  // namespace batchscope::widgets
