#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <QColor>
#include <QWidget>

class QCustomPlot;
class QCPAbstractItem;
class QCPItemStraightLine;
class QCPItemText;

namespace batchscope::widgets {

/// Curves on two axes. It is the only class that knows QCustomPlot, whose licence binds the window.
class Plot : public QWidget {
  Q_OBJECT

 public:
  enum class Shape : uint8_t { Line, Steps, Ticks };

  struct Series {
    QString name;
    std::vector<double> xs;  ///< rising
    std::vector<double> ys;
    QColor colour;
    Qt::PenStyle line = Qt::SolidLine;
    Shape shape = Shape::Line;
  };

  struct Axis {
    QString label;
    double least = 0;
    double most = 1;
    bool isLogarithmic = false;
    std::vector<std::pair<double, QString>> ticks;  ///< automatic if there are none
    bool isWhole = false;                           ///< automatic ticks are at whole numbers
  };

  /// A stretch of the x axis.
  struct Band {
    double from = 0;
    double to = 0;
    QColor colour;
    QString caption;  ///< shown if it fits
  };

  struct Bar {
    double from = 0;
    double to = 0;
    double height = 0;
    QColor colour;
  };

  explicit Plot(QWidget* parent = nullptr);

  void setContent(const Axis& x, const Axis& y, const std::vector<Series>& series);

  /// After setContent, which says where they are.
  void setBands(const std::vector<Band>& bands);

  /// After setBands. They go when the bands do.
  void addBars(const std::vector<Bar>& bars);

  /// A vertical line that stays.
  void setMarker(std::optional<double> x);

  /// What the crosshair says at a place on the x axis.
  void setReadout(std::function<QString(double x)> readout) { readout_ = std::move(readout); }

  QPoint pointOf(double x, double y) const;

  /// The widget that takes the mouse.
  QWidget& canvas() const;

 Q_SIGNALS:
  void clicked(double x);
  /// The plot itself does not move. A factor below 1 zooms in.
  void zoomed(double x, double factor);
  void dragged(double distance);

 protected:
  void changeEvent(QEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void applyColours();
  void showCrosshair(QPoint point);
  void connectMouse();

  QCustomPlot* plot_;
  QCPItemStraightLine* marker_;
  QCPItemStraightLine* crosshair_;
  QCPItemText* readoutText_;
  std::function<QString(double)> readout_;
  std::vector<QCPAbstractItem*> bandItems_;
  QPointF pressPoint_;
  double lastX_ = 0;
  bool dragging_ = false;
};

}  // namespace batchscope::widgets
