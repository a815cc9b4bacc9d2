#pragma once

#include <optional>

#include <QImage>
#include <QWidget>

namespace batchscope::widgets {

/// An image has a text under this key if its pixels are not those of the data, as in a spectrogram.
inline constexpr const char* recolouredKey = "recoloured";

/// Shows a picture with square pixels. The wheel zooms, a drag pans, and a double click shows it
/// whole. Places in the picture are shares of its width and height.
class PictureCanvas : public QWidget {
  Q_OBJECT

 public:
  explicit PictureCanvas(QWidget* parent = nullptr);

  /// `size` is that of the picture itself, which the image may be a smaller copy of. The zoom stays
  /// as long as the size does.
  void setPicture(const QImage& image, QSize size);

  const QImage& picture() const { return image_; }

  /// Returns where the whole picture lies, which may reach past the widget.
  QRectF pictureRect() const;
  QPoint pointOf(QPointF place) const;
  /// Pans as little as it takes to show a part of the picture.
  void reveal(const QRectF& part);

 protected:
  /// Returns the part of the widget that the picture may cover.
  virtual QRect room() const;
  virtual void paintOver(QPainter& painter) const;
  virtual QString toolTipAt(QPointF place) const;
  virtual void clickAt(QPointF place);

  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  /// Returns nothing for a point beside the picture.
  std::optional<QPointF> placeAt(QPointF point) const;
  void panBy(QPointF pixels);

  QImage image_;
  QSize size_{1, 1};
  double zoom_ = 1;
  QPointF centre_{0.5, 0.5};
  QPoint lastPoint_;
  bool isDragging_ = false;
};

}  // namespace batchscope::widgets
