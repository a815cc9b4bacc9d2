#include "widgets/common/plot.h"

#include <QVBoxLayout>
// QCustomPlot's header is written with Qt's keywords, which the project turns off.
#define signals Q_SIGNALS
#define foreach Q_FOREACH
#include <qcustomplot.h>
#undef foreach
#undef signals

#include <array>
#include <cmath>

#include "widgets/common/pointer.h"
#include "widgets/common/telling_elision.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

constexpr const char* pointerLayer = "overlay";

void setUpAxis(QCPAxis& axis, const Plot::Axis& wanted) {
  axis.setLabel(wanted.label);
  axis.setScaleType(wanted.isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  axis.setRange(wanted.least, wanted.most);
  if (wanted.isWhole) {
    const auto whole = QSharedPointer<QCPAxisTickerFixed>::create();
    whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    axis.setTicker(whole);
    axis.setNumberFormat("g");
    axis.setNumberPrecision(10);
    return;
  }
  if (wanted.ticks.empty()) {
    axis.setTicker(wanted.isLogarithmic ? QSharedPointer<QCPAxisTicker>(new QCPAxisTickerLog)
                                        : QSharedPointer<QCPAxisTicker>::create());
    return;
  }
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const auto& [place, text] : wanted.ticks) {
    ticker->addTick(place, text);
  }
  axis.setTicker(ticker);
}

void standAt(QCPItemStraightLine& line, double x) {
  line.point1->setCoords(x, 1);
  line.point2->setCoords(x, 2);
}

QCPScatterStyle marksOf(const Plot::Series& series) {
  using Style = QCPScatterStyle;
  constexpr std::array shapes{Style::ssNone,    Style::ssDisc,    Style::ssCircle,  Style::ssCross,
                              Style::ssDiamond, Style::ssDiamond, Style::ssTriangle};
  const bool isSolid = series.mark == Plot::Mark::SolidDiamond;
  if (series.shape == Plot::Shape::Ticks) {
    return {Style::ssSquare, series.colour, series.colour, 4};
  }
  if (series.mark == Plot::Mark::Disc && series.markSize <= 2) {
    // At this size a square looks the same as a disc, and is drawn several times as fast.
    return {Style::ssSquare, QPen(Qt::NoPen), series.colour, series.markSize + 1};
  }
  return {shapes.at(static_cast<size_t>(series.mark)),
          QPen(series.colour, series.markSize >= 9 && !isSolid ? 2 : 1.2),
          isSolid ? QBrush(series.colour) : QBrush(), series.markSize};
}

/// Returns how far along the axis a value lies, from 0 to 1.
double shareAlong(const QCPAxis& axis, double value) {
  const QCPRange range = axis.range();
  const double inSight = std::clamp(value, range.lower, range.upper);
  return axis.scaleType() == QCPAxis::stLogarithmic
             ? std::log(inSight / range.lower) / std::log(range.upper / range.lower)
             : (inSight - range.lower) / range.size();
}

}  // namespace

/// Paints the fills of all bands. An item for each would take longer to make than the plot to draw.
class Plot::BandFills : public QCPLayerable {
 public:
  explicit BandFills(QCustomPlot* plot) : QCPLayerable(plot, "grid") {}

  /// Each part is a share of the axis' width.
  std::vector<std::pair<QCPRange, QBrush>> parts;

 protected:
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
    painter->setAntialiasing(false);
  }

  void draw(QCPPainter* painter) override {
    const QRect axes = parentPlot()->axisRect()->rect();
    if (parts.empty() || axes.isEmpty()) {
      return;
    }
    // Blending hundreds of narrow columns is slow, so one line of them is stretched over the axes.
    QImage line(axes.width(), 1, QImage::Format_ARGB32_Premultiplied);
    line.fill(Qt::transparent);
    QPainter onLine(&line);
    for (const auto& [part, fill] : parts) {
      const int left = qRound(part.lower * axes.width());
      const QRect band(left, 0, std::max(qRound(part.upper * axes.width()) - left, 1), 1);
      if (fill.style() == Qt::SolidPattern) {
        onLine.fillRect(band, fill);
      } else {
        painter->fillRect(QRect(axes.left() + left, axes.top(), band.width(), axes.height()), fill);
      }
    }
    onLine.end();
    painter->drawImage(axes, line);
  }
};

Plot::Plot(QWidget* parent)
    : QWidget(parent),
      plot_(new QCustomPlot(this)),
      bandFills_(new BandFills(plot_)),
      marker_(new QCPItemStraightLine(plot_)),
      crosshair_(new QCPItemStraightLine(plot_)),
      readoutText_(new QCPItemText(plot_)),
      readoutDot_(new QCPItemTracer(plot_)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(plot_);

  marker_->setVisible(false);
  for (QCPAbstractItem* item :
       std::initializer_list<QCPAbstractItem*>{crosshair_, readoutDot_, readoutText_}) {
    item->setLayer(pointerLayer);
    item->setVisible(false);
  }
  readoutText_->position->setType(QCPItemPosition::ptAbsolute);
  readoutText_->setTextAlignment(Qt::AlignLeft);
  readoutText_->setPadding({6, 4, 6, 4});
  readoutText_->setClipToAxisRect(false);
  readoutDot_->setStyle(QCPItemTracer::tsCircle);
  readoutDot_->setSize(9);
  plot_->setAutoAddPlottableToLegend(false);
  applyColours();

  connectMouse();
  connect(plot_, &QCustomPlot::beforeReplot, this, [this] { fillLegend(plot_->height()); });
  // A new layout may change what lies under the pointer, even if that has not moved.
  connect(plot_, &QCustomPlot::afterLayout, this, &Plot::placeCrosshair);
}

void Plot::connectMouse() {
  const auto xOf = [this](const QSinglePointEvent* event) {
    return plot_->xAxis->pixelToCoord(event->position().x());
  };
  connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
    pressPoint_ = event->position();
    lastX_ = pressPoint_.x();
    dragging_ = false;
  });
  connect(plot_, &QCustomPlot::mouseMove, this, [this, xOf](const QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton && (dragging_ || isDrag(pressPoint_, event->position()))) {
      dragging_ = true;
      const double from = std::exchange(lastX_, event->position().x());
      Q_EMIT dragged(xOf(event) - plot_->xAxis->pixelToCoord(from),
                     (lastX_ - from) / plot_->axisRect()->width());
    }
    showCrosshair(event->pos());
  });
  connect(plot_, &QCustomPlot::mouseRelease, this, [this, xOf](const QMouseEvent* event) {
    if (!dragging_ && event->button() == Qt::LeftButton &&
        plot_->axisRect()->rect().contains(event->pos())) {
      Q_EMIT clicked(xOf(event), event->pos());
    }
  });
  connect(plot_, &QCustomPlot::mouseWheel, this, [this, xOf](const QWheelEvent* event) {
    Q_EMIT zoomed(xOf(event), std::pow(1.5, -notchesOf(*event).y()));
  });
}

void Plot::setContent(const Axis& x, const Axis& y, const std::vector<Series>& series) {
  setUpAxis(*plot_->xAxis, x);
  setUpAxis(*plot_->yAxis, y);
  // Smooth edges on a crowded plot take most of the time, and cannot be seen.
  constexpr size_t mostSmoothMarks = 1500;
  size_t marks = 0;
  QStringList names;
  for (const Series& each : series) {
    names << each.name;
    marks += each.mark == Mark::None ? 0 : each.xs.size();
  }
  plot_->clearGraphs();
  for (const Series& each : series) {
    addSeries(each, marks > mostSmoothMarks, names);
  }
  for (int place = 0; place + 1 < std::ssize(series); ++place) {
    if (series[place].fill.style() != Qt::NoBrush) {
      plot_->graph(place)->setBrush(series[place].fill);
      plot_->graph(place)->setChannelFillGraph(plot_->graph(place + 1));
    }
  }

  legendEntries_.clear();
  for (const bool leads : {true, false}) {
    for (int place = 0; place < std::ssize(series); ++place) {
      if (!series[place].name.isEmpty() && series[place].leadsLegend == leads) {
        legendEntries_.push_back(plot_->graph(place));
      }
    }
  }
  addSeries({.shape = Shape::MarksOnly}, false);
  lastLegendEntry_ = plot_->graph();
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::addSeries(const Series& series, bool isCrowded, const QStringList& names) {
  constexpr size_t mostPointsOfWideLine = 200;
  QCPGraph& graph = *plot_->addGraph();
  const int room = plot_->axisRect()->margins().right() - plot_->legend->iconSize().width() - 16;
  graph.setName(elidedApart(series.name, names, QFontMetrics(plot_->legend->font()), room));
  graph.setData({series.xs.begin(), series.xs.end()}, {series.ys.begin(), series.ys.end()}, true);
  // A wide pen on dense data takes hundreds of times as long.
  const double usualWidth = series.xs.size() <= mostPointsOfWideLine ? 2 : 1;
  QPen pen(series.colour, series.width > 0 ? series.width : usualWidth, series.line);
  if (!series.dashes.isEmpty()) {
    pen.setDashPattern(series.dashes);
  }
  graph.setPen(pen);
  graph.setScatterStyle(marksOf(series));
  graph.setAntialiased(!isCrowded);
  graph.setAntialiasedScatters(!isCrowded || series.markSize > 5);
  if (series.shape == Shape::Steps) {
    graph.setLineStyle(QCPGraph::lsStepCenter);
  } else if (series.shape != Shape::Line) {
    graph.setLineStyle(QCPGraph::lsNone);
    graph.setAdaptiveSampling(false);
  }
}

void Plot::fillLegend(int height) const {
  QCPLegend& legend = *plot_->legend;
  if (!legend.visible()) {
    return;
  }
  const int entryHeight =
      std::max(QFontMetrics(legend.font()).height(), legend.iconSize().height()) +
      legend.rowSpacing();
  const int room = std::max(1, (height - plot_->axisRect()->minimumMargins().top()) / entryHeight);
  const auto all = static_cast<int>(legendEntries_.size());
  const int named = all <= room ? all : room - 1;
  legend.clearItems();
  for (int place = 0; place < named; ++place) {
    legendEntries_[place]->addToLegend();
  }
  if (named < all) {
    lastLegendEntry_->setName(tr("+%1 more").arg(all - named));
    lastLegendEntry_->addToLegend();
  }
}

void Plot::setBands(const std::vector<Band>& bands) {
  for (QCPAbstractItem* item : std::exchange(bandItems_, {})) {
    plot_->removeItem(item);
  }
  bandFills_->parts.clear();
  const QFont small = scaledFont(font(), 0.92);
  const QMargins margins = plot_->axisRect()->margins();
  const int axisWidth = width() - margins.left() - margins.right();
  const auto pin = [](QCPItemPosition& position, double across, double down) {
    position.setType(QCPItemPosition::ptAxisRectRatio);
    position.setCoords(across, down);
  };
  for (const Band& band : bands) {
    const QCPRange part(shareAlong(*plot_->xAxis, band.from), shareAlong(*plot_->xAxis, band.to));
    bandFills_->parts.emplace_back(part, band.fill);

    const QSize room(
        static_cast<int>(axisWidth * (std::min(part.upper, 1.0) - std::max(part.lower, 0.0))) - 4,
        height() / 3);
    if (!band.picture.isNull() && room.width() > fontMetrics().height()) {
      const bool isAtTop = band.hasPictureAtTop;
      QPixmap pixmap = QPixmap::fromImage(band.picture.scaled(
          room * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
      pixmap.setDevicePixelRatio(devicePixelRatio());
      const QSizeF size = pixmap.deviceIndependentSize();
      auto* picture = new QCPItemPixmap(plot_);
      picture->setLayer("grid");
      picture->setPixmap(pixmap);
      auto* edge = new QCPItemTracer(plot_);
      edge->setVisible(false);
      pin(*edge->position, 0, isAtTop ? 0 : 1);
      bandItems_.push_back(edge);
      picture->topLeft->setTypeY(QCPItemPosition::ptAbsolute);
      picture->topLeft->setParentAnchorY(edge->position);
      picture->topLeft->setTypeX(QCPItemPosition::ptAxisRectRatio);
      picture->topLeft->setCoords(
          (std::min(part.upper, 1.0) + std::max(part.lower, 0.0) - size.width() / axisWidth) / 2,
          isAtTop ? fontMetrics().height() + 4 : -size.height() - 4);
      bandItems_.push_back(picture);
    }

    if (room.width() > 0 &&
        QFontMetrics(small).horizontalAdvance(band.caption) < 0.95 * axisWidth * part.size()) {
      auto* caption = new QCPItemText(plot_);
      caption->setText(band.caption);
      caption->setFont(small);
      caption->setColor(theme().mutedText);
      caption->setPositionAlignment(Qt::AlignTop | Qt::AlignHCenter);
      pin(*caption->position, part.center(), 0.01);
      bandItems_.push_back(caption);
    }
  }
}

void Plot::addBars(const std::vector<Bar>& bars) {
  for (const Bar& bar : bars) {
    auto* area = new QCPItemRect(plot_);
    area->setPen(Qt::NoPen);
    area->setBrush(bar.colour);
    area->setAntialiased(false);
    area->topLeft->setCoords(bar.from, bar.height);
    area->bottomRight->setCoords(bar.to, 0);
    bandItems_.push_back(area);
  }
}

void Plot::addPicture(const QImage& picture) {
  auto* item = new QCPItemPixmap(plot_);
  item->setLayer("grid");
  item->setPixmap(QPixmap::fromImage(picture));
  item->setScaled(true, Qt::IgnoreAspectRatio, Qt::FastTransformation);
  item->topLeft->setType(QCPItemPosition::ptAxisRectRatio);
  item->bottomRight->setType(QCPItemPosition::ptAxisRectRatio);
  item->topLeft->setCoords(0, 0);
  item->bottomRight->setCoords(1, 1);
  bandItems_.push_back(item);
}

void Plot::setMarker(std::optional<double> x) {
  marker_->setVisible(x.has_value());
  standAt(*marker_, x.value_or(1));
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::setReadout(const std::function<QString(double x)>& readout) {
  readout_ = [this, readout](QPoint point) { return Readout{readout(xAt(point)), xAt(point)}; };
}

void Plot::showLegend(int leftMargin, int legendWidth) {
  plot_->axisRect()->setAutoMargins(QCP::msTop | QCP::msBottom);
  plot_->axisRect()->setMinimumMargins({0, 6, 0, 4});
  plot_->axisRect()->setMargins({leftMargin, 0, legendWidth, 0});
  plot_->legend->setVisible(true);
  plot_->legend->setRowSpacing(-2);
  plot_->legend->setIconSize(22, 18);
  plot_->legend->setIconTextPadding(5);
  plot_->legend->setMargins({8, 0, 0, 0});
  // A freely placed inset may lie outside the axes, and grows to the size that the legend needs.
  plot_->axisRect()->insetLayout()->setMargins({});
  plot_->axisRect()->insetLayout()->setInsetPlacement(0, QCPLayoutInset::ipFree);
  plot_->axisRect()->insetLayout()->setInsetRect(0, {1, 0, 0, 0});
}

void Plot::paintOn(QPaintDevice& device, QSize size, const QString& title) const {
  const int line = fontMetrics().height();
  QCPPainter painter(&device);
  painter.setMode(QCPPainter::pmVectorized);
  painter.setMode(QCPPainter::pmNonCosmetic);
  painter.setWindow({{}, size});
  painter.fillRect(painter.window(), theme().canvas);
  painter.setFont(scaledFont(font(), 1, QFont::DemiBold));
  painter.setPen(theme().text);
  const QRect heading(line, 0, size.width() - 2 * line, 2 * line);
  painter.drawText(heading, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(title, Qt::ElideRight, heading.width()));
  painter.translate(0, heading.height());
  fillLegend(size.height() - heading.height());
  plot_->toPainter(&painter, size.width(), size.height() - heading.height());
}

double Plot::xAt(QPoint point) const {
  return plot_->xAxis->pixelToCoord(point.x());
}

double Plot::yAt(QPoint point) const {
  return plot_->yAxis->pixelToCoord(point.y());
}

QPoint Plot::pointOf(double x, double y) const {
  const auto pixelOf = [](const QCPAxis& axis, double value) {
    return qRound(std::fmax(std::fmin(axis.coordToPixel(value), 1e6), -1e6));
  };
  return {pixelOf(*plot_->xAxis, x), pixelOf(*plot_->yAxis, y)};
}

QWidget& Plot::canvas() const {
  return *plot_;
}

void Plot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
    applyColours();
  }
  QWidget::changeEvent(event);
}

void Plot::leaveEvent(QEvent* /*event*/) {
  showCrosshair({-1, -1});
}

void Plot::applyColours() {
  const Theme& colours = theme();
  const QFont small = scaledFont(font(), 0.92);
  plot_->setBackground(colours.canvas);
  for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
    axis->setBasePen(QPen(colours.border));
    axis->setTickPen(Qt::NoPen);
    axis->setSubTicks(false);
    axis->setTickLabelColor(colours.mutedText);
    axis->setLabelColor(colours.mutedText);
    axis->setTickLabelFont(small);
    axis->setLabelFont(small);
    axis->grid()->setPen(QPen(mixed(colours.border, colours.canvas, 0.5)));
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
  marker_->setPen(QPen(colours.text, 1, Qt::DashLine));
  crosshair_->setPen(QPen(colours.mutedText));
  readoutText_->setFont(small);
  readoutText_->setColor(colours.text);
  readoutText_->setBrush(colours.canvas);
  readoutText_->setPen(QPen(colours.border));
  readoutDot_->setPen(QPen(colours.text, 1.5));
  plot_->legend->setFont(small);
  plot_->legend->setTextColor(colours.text);
  plot_->legend->setBrush(Qt::NoBrush);
  plot_->legend->setBorderPen(Qt::NoPen);
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::showCrosshair(QPoint point) {
  pointer_ = point;
  placeCrosshair();
  plot_->layer(pointerLayer)->replot();
}

void Plot::placeCrosshair() {
  const QPoint point = pointer_;
  constexpr int gap = 10;
  const QRect area = plot_->axisRect()->rect();
  const auto [text, x, y] = readout_ && area.contains(point) ? readout_(point) : Readout();
  const bool toTheLeft = point.x() > area.center().x();
  standAt(*crosshair_, x);
  crosshair_->setVisible(!text.isEmpty());
  readoutDot_->setVisible(y.has_value());
  readoutDot_->position->setCoords(x, y.value_or(1));
  readoutText_->setVisible(!text.isEmpty());
  readoutText_->setText(text);
  readoutText_->setPositionAlignment(Qt::AlignTop | (toTheLeft ? Qt::AlignRight : Qt::AlignLeft));
  readoutText_->position->setCoords(point.x() + (toTheLeft ? -gap : gap), area.top() + 2);
}

}  // namespace batchscope::widgets
