#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <QBrush>
#include <QImage>
#include <QWidget>

class QCustomPlot;
class QCPAbstractItem;
class QCPGraph;
class QCPItemStraightLine;
class QCPItemText;
class QCPItemTracer;

namespace batchscope::widgets {

/// Curves on two axes. It is the only class that knows QCustomPlot, whose licence binds the window.
class Plot : public QWidget {
  Q_OBJECT

 public:
  enum class Shape : uint8_t { Line, Steps, Ticks, MarksOnly };
  enum class Mark : uint8_t { None, Disc, Ring, Cross, Diamond, SolidDiamond, Triangle };

  struct Series {
    QString name;
    std::vector<double> xs;  ///< They must be in rising order.
    std::vector<double> ys;
    QColor colour;
    Qt::PenStyle line = Qt::SolidLine;
    Shape shape = Shape::Line;
    Mark mark = Mark::None;
    double markSize = 6;
    double width = 0;  ///< This is the line's width. With 0, it is chosen by the number of points.
    /// If given, these replace `line`. They are dashes and gaps in turn, in line widths.
    QList<qreal> dashes;
    bool leadsLegend = false;
    QBrush fill;  ///< It paints the area between this series and the next. A y of NaN leaves a gap.
  };

  struct Axis {
    QString label;
    double least = 0;
    double most = 1;
    bool isLogarithmic = false;
    std::vector<std::pair<double, QString>> ticks;  ///< If there are none, they are automatic.
    bool isWhole = false;                           ///< It puts automatic ticks at whole numbers.
  };

  /// A stretch of the x axis.
  struct Band {
    double from = 0;
    double to = 0;
    QBrush fill;
    QString caption;  ///< It is shown only if it fits.
    QImage picture;
    bool hasPictureAtTop = true;
  };

  struct Bar {
    double from = 0;
    double to = 0;
    double height = 0;
    QColor colour;
  };

  /// What the crosshair says, and where it stands. It hides without a text.
  struct Readout {
    QString text;
    double x = 0;
    std::optional<double> y;
  };

  explicit Plot(QWidget* parent = nullptr);

  void setContent(const Axis& x, const Axis& y, const std::vector<Series>& series);

  /// Replaces the bands. Call it after setContent, since the axes decide where the bands lie.
  void setBands(const std::vector<Band>& bands);

  /// Call it after setBands, whose next call removes the bars.
  void addBars(const std::vector<Bar>& bars);

  /// Adds a picture that covers the axes. Call it after setBands, whose next call removes it.
  void addPicture(const QImage& picture);

  /// Sets or removes a vertical line that, unlike the crosshair, stays in its place.
  void setMarker(std::optional<double> x);

  /// Sets what the crosshair says at each place on the x axis.
  void setReadout(const std::function<QString(double x)>& readout);

  /// Sets a readout that also places the crosshair, so that it can snap to what is near the
  /// pointer.
  void setSnappingReadout(std::function<Readout(QPoint)> readout) { readout_ = std::move(readout); }

  /// Lists the series that have a name, to the right of the axes, as far as there is room. Both
  /// margins are fixed, so that the x axes of plots above each other line up.
  void showLegend(int leftMargin, int legendWidth);

  /// Paints the plot afresh on the device, so that a PDF gets lines and text instead of pixels.
  void paintOn(QPaintDevice& device, QSize size, const QString& title) const;

  double xAt(QPoint point) const;
  double yAt(QPoint point) const;
  QPoint pointOf(double x, double y) const;

  /// Returns the widget that gets the mouse events.
  QWidget& canvas() const;

 Q_SIGNALS:
  void clicked(double x, QPoint point);
  /// The user asks to zoom, and the plot leaves that to its owner. A factor below 1 zooms in.
  void zoomed(double x, double factor);
  /// `distance` is in units of the x axis, and `share` is the same as a share of the axis's width.
  void dragged(double distance, double share);

 protected:
  void changeEvent(QEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void addSeries(const Series& series, bool isCrowded, const QStringList& names = {});
  void fillLegend(int height) const;
  void applyColours();

  void showCrosshair(QPoint point);
  void placeCrosshair();
  void connectMouse();

  class BandFills;

  QCustomPlot* plot_;
  BandFills* bandFills_;
  QCPItemStraightLine* marker_;
  QCPItemStraightLine* crosshair_;
  QCPItemText* readoutText_;
  QCPItemTracer* readoutDot_;
  std::function<Readout(QPoint)> readout_;
  std::vector<QCPAbstractItem*> bandItems_;
  std::vector<QCPGraph*> legendEntries_;
  /// This entry counts the series that the legend has no room for.
  QCPGraph* lastLegendEntry_ = nullptr;
  QPoint pointer_{-1, -1};
  QPointF pressPoint_;
  double lastX_ = 0;
  bool dragging_ = false;
};

}  // namespace batchscope::widgets
