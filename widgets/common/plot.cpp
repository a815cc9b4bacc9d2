#include "widgets/common/plot.h"

#include <QVBoxLayout>
// Its header is written with Qt's keywords, which the project turns off.
#define signals Q_SIGNALS
#define foreach Q_FOREACH
#include <qcustomplot.h>
#undef foreach
#undef signals

#include <cmath>

#include <QApplication>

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

}  // namespace

Plot::Plot(QWidget* parent)
    : QWidget(parent),
      plot_(new QCustomPlot(this)),
      marker_(new QCPItemStraightLine(plot_)),
      crosshair_(new QCPItemStraightLine(plot_)),
      readoutText_(new QCPItemText(plot_)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(plot_);

  marker_->setVisible(false);
  for (QCPAbstractItem* item : std::initializer_list<QCPAbstractItem*>{crosshair_, readoutText_}) {
    item->setLayer(pointerLayer);
    item->setVisible(false);
  }
  readoutText_->position->setType(QCPItemPosition::ptAbsolute);
  readoutText_->setTextAlignment(Qt::AlignLeft);
  readoutText_->setPadding({6, 4, 6, 4});
  readoutText_->setClipToAxisRect(false);
  applyColours();

  connectMouse();
}

void Plot::connectMouse() {
  const auto xAt = [this](const QSinglePointEvent* event) {
    return plot_->xAxis->pixelToCoord(event->position().x());
  };
  connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
    pressPoint_ = event->position();
    lastX_ = pressPoint_.x();
    dragging_ = false;
  });
  connect(plot_, &QCustomPlot::mouseMove, this, [this, xAt](const QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton &&
        (dragging_ || (event->position() - pressPoint_).manhattanLength() >=
                          QApplication::startDragDistance() / 2.0)) {
      dragging_ = true;
      Q_EMIT dragged(xAt(event) -
                     plot_->xAxis->pixelToCoord(std::exchange(lastX_, event->position().x())));
    }
    showCrosshair(event->pos());
  });
  connect(plot_, &QCustomPlot::mouseRelease, this, [this, xAt](const QMouseEvent* event) {
    if (!dragging_ && event->button() == Qt::LeftButton &&
        plot_->axisRect()->rect().contains(event->pos())) {
      Q_EMIT clicked(xAt(event));
    }
  });
  connect(plot_, &QCustomPlot::mouseWheel, this, [this, xAt](const QWheelEvent* event) {
    Q_EMIT zoomed(xAt(event), std::pow(1.5, -event->angleDelta().y() /
                                                double{QWheelEvent::DefaultDeltasPerStep}));
  });
}

void Plot::setContent(const Axis& x, const Axis& y, const std::vector<Series>& series) {
  constexpr size_t mostPointsOfWideLine = 200;
  setUpAxis(*plot_->xAxis, x);
  setUpAxis(*plot_->yAxis, y);
  plot_->clearGraphs();
  for (const Series& each : series) {
    QCPGraph& graph = *plot_->addGraph();
    graph.setName(each.name);
    graph.setData({each.xs.begin(), each.xs.end()}, {each.ys.begin(), each.ys.end()}, true);
    // A wide pen on dense data takes hundreds of times as long.
    graph.setPen(QPen(each.colour, each.xs.size() <= mostPointsOfWideLine ? 2 : 1, each.line));
    if (each.shape == Shape::Steps) {
      graph.setLineStyle(QCPGraph::lsStepCenter);
    } else if (each.shape == Shape::Ticks) {
      graph.setLineStyle(QCPGraph::lsNone);
      graph.setScatterStyle(
          QCPScatterStyle(QCPScatterStyle::ssSquare, each.colour, each.colour, 4));
      graph.setAdaptiveSampling(false);
    }
  }
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::setBands(const std::vector<Band>& bands) {
  for (QCPAbstractItem* item : std::exchange(bandItems_, {})) {
    plot_->removeItem(item);
  }
  const QFont small = scaledFont(font(), 0.92);
  const QCPRange inSight = plot_->xAxis->range();
  const auto pin = [](QCPItemPosition& position, double x, double share) {
    position.setTypeY(QCPItemPosition::ptAxisRectRatio);
    position.setCoords(x, share);
  };
  for (const Band& band : bands) {
    const QCPRange part(std::max(band.from, inSight.lower), std::min(band.to, inSight.upper));
    auto* area = new QCPItemRect(plot_);
    area->setLayer("grid");
    area->setPen(Qt::NoPen);
    area->setBrush(band.colour);
    pin(*area->topLeft, part.lower, 0);
    pin(*area->bottomRight, part.upper, 1);
    bandItems_.push_back(area);

    if (QFontMetrics(small).horizontalAdvance(band.caption) <
        0.85 * width() * part.size() / inSight.size()) {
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

void Plot::setMarker(std::optional<double> x) {
  marker_->setVisible(x.has_value());
  standAt(*marker_, x.value_or(1));
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

QPoint Plot::pointOf(double x, double y) const {
  return QPointF(plot_->xAxis->coordToPixel(x), plot_->yAxis->coordToPixel(y)).toPoint();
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
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::showCrosshair(QPoint point) {
  constexpr int gap = 10;
  const QRect area = plot_->axisRect()->rect();
  const double x = plot_->xAxis->pixelToCoord(point.x());
  const QString text = readout_ && area.contains(point) ? readout_(x) : QString();
  const bool toTheLeft = point.x() > area.center().x();
  standAt(*crosshair_, x);
  crosshair_->setVisible(!text.isEmpty());
  readoutText_->setVisible(!text.isEmpty());
  readoutText_->setText(text);
  readoutText_->setPositionAlignment(Qt::AlignTop | (toTheLeft ? Qt::AlignRight : Qt::AlignLeft));
  readoutText_->position->setCoords(point.x() + (toTheLeft ? -gap : gap), area.top() + 2);
  plot_->layer(pointerLayer)->replot();
}

}  // namespace batchscope::widgets
