#pragma once

#include <map>
#include <optional>

#include <QWidget>

#include "widgets/bev/layer_colours.h"
#include "widgets/common/painting.h"

namespace batchscope::widgets {

/// Shows a picture of each camera's feature pixels, under its switch and its name. A click selects
/// a pixel, and a double click shows its camera alone, or all of them again.
class CameraPanels : public QWidget {
  Q_OBJECT

 public:
  CameraPanels(BevState& state, Shows shows, QWidget* parent = nullptr);

  /// Returns where a pixel is drawn. `pixel` counts through all samples.
  QPoint pointOfPixel(int64_t pixel) const;
  QPoint pointOfSwitch(int64_t camera) const;

  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Panel {
    int64_t camera = 0;
    int64_t firstPixel = 0;
    QRect title;
    QRect picture;

    QRect switchRect() const {
      return {title.left(), title.top() + 2, title.height() - 6, title.height() - 6};
    }
  };

  void followFocus();
  bool showsPhotos() const;
  void paintStill(QPainter& painter, const ColouredLayer& colours) const;
  std::vector<Panel> panels() const;
  std::optional<Panel> panelAt(QPoint point) const;
  int64_t pixelAt(const Panel& panel, QPoint point) const;
  QRectF rectOfPixel(const Panel& panel, int64_t pixel) const;
  void paintTitle(QPainter& painter, const Panel& panel) const;
  void paintPicture(QPainter& painter, const Panel& panel, const ColouredLayer& colours) const;
  void paintLitPixels(QPainter& painter, const Panel& panel,
                      const std::map<int64_t, double>& shares) const;

  BevState& state_;
  Shows shows_;
  std::optional<int64_t> enlarged_;
  PaintCache still_;
  std::optional<int64_t> enlargedInStill_;
};

}  // namespace batchscope::widgets
