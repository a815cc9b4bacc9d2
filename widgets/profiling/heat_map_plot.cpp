#include "widgets/profiling/heat_map_plot.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <QImage>
#include <QLinearGradient>
#include <fmt/format.h>

#include "widgets/common/colour_scale.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using profiling::HeatMap;
using profiling::MapQuantity;

/// Times and ratios are coloured by their logarithms, and ratios are neutral at 1.
class MapColours {
 public:
  explicit MapColours(const HeatMap& map)
      : isLogarithmic_(map.quantity == MapQuantity::Time || map.quantity == MapQuantity::Ratio),
        scale_{scaled(map.least), scaled(map.most), map.quantity == MapQuantity::Ratio} {
    if (scale_.diverging) {
      // Noise of a few percent must not look like a change.
      scale_.high = std::max({scale_.high, -scale_.low, std::log(1.25)});
      scale_.low = -scale_.high;
    }
  }

  QRgb of(double value) const { return scale_.colourOf(scaled(value)); }

  double valueAt(double share) const {
    const double place = std::lerp(scale_.low, scale_.high, share);
    return isLogarithmic_ ? std::exp(place) : place;
  }

 private:
  double scaled(double value) const {
    return isLogarithmic_ && value > 0 ? std::log(value) : value;
  }

  bool isLogarithmic_;
  ColourScale scale_;
};

QString mapValueText(const HeatMap& map, double value) {
  switch (map.quantity) {
    case MapQuantity::Throughput:
      return rateText(value, map.unit);
    case MapQuantity::Error:
      return "±" + shown(profiling::errorText(value));
    case MapQuantity::Ratio:
      return shown(profiling::ratioText(value));
    case MapQuantity::Time:
      break;
  }
  return shown(profiling::timeText(value));
}

QImage pictureOfMap(const HeatMap& map) {
  const MapColours colours(map);
  QImage picture(HeatMap::width, HeatMap::height, QImage::Format_ARGB32);
  for (int row = 0; row < picture.height(); ++row) {
    for (int column = 0; column < picture.width(); ++column) {
      const double value = map.at(column, row);
      picture.setPixel(column, picture.height() - 1 - row,
                       std::isnan(value) ? qRgba(0, 0, 0, 0) : colours.of(value));
    }
  }
  return picture;
}

double shareOfSize(const profiling::DrawnAxis& axis, double size) {
  return Stretch{axis.from, axis.to, axis.isLogarithmic}.shareOf(size);
}

double mapValueAt(const HeatMap& map, double x, double y) {
  const auto cellOf = [](double share, int64_t cells) {
    const auto last = static_cast<double>(cells - 1);
    return static_cast<int64_t>(std::fmin(std::fmax(share * static_cast<double>(cells), 0), last));
  };
  return map.at(cellOf(shareOfSize(map.across, x), HeatMap::width),
                cellOf(shareOfSize(map.up, y), HeatMap::height));
}

/// Each mark is black or white, whichever shows on its cell. Those of the planes next to this one
/// are rings.
std::vector<Plot::Series> marksOfMap(const HeatMap& map) {
  const MapColours colours(map);
  const bool isDense = map.marks.size() > 600;
  std::map<std::pair<QRgb, bool>, Plot::Series> series;
  for (const auto& [x, y, isInPlane] : map.marks) {
    const double value = mapValueAt(map, x, y);
    const QColor ink = inkOn(std::isnan(value) ? theme().track : QColor(colours.of(value)));
    const Plot::Series style{
        .name = isInPlane ? QObject::tr("measured") : QObject::tr("measured beside"),
        .colour = translucent(ink, isInPlane ? 0.75 : 0.45),
        .shape = Plot::Shape::MarksOnly,
        .mark = isInPlane || isDense ? Plot::Mark::Disc : Plot::Mark::Ring,
        .markSize = isDense ? 0.3 : 3.0};
    Plot::Series& marks = series.try_emplace({ink.rgb(), isInPlane}, style).first->second;
    marks.xs.push_back(x);
    marks.ys.push_back(y);
  }
  std::vector<Plot::Series> all;
  all.reserve(series.size());
  for (auto& [kind, marks] : series) {
    all.push_back(std::move(marks));
  }
  return all;
}

}  // namespace

HeatMapPlot::HeatMapPlot(EstimateState& estimates, QWidget* parent) : ShapePlot(estimates, parent) {
  setAccessibleName(tr("Heat map over two axes"));
  connect(this, &Plot::clicked, this, [this](double /*x*/, QPoint point) {
    if (const auto& view = this->estimates().view(); view && view->map) {
      const profiling::Surface& surface = *view->answer.surface;
      const auto fieldOf = [&](const profiling::DrawnAxis& drawn, Qt::Orientation direction) {
        return profiling::Assignment{surface.axisName(drawn.axis),
                                     fmt::to_string(sizeClicked(surface, drawn, direction, point))};
      };
      this->estimates().ask(
          {fieldOf(view->map->across, Qt::Horizontal), fieldOf(view->map->up, Qt::Vertical)});
    }
  });
}

LegendEntry HeatMapPlot::legendOf(const HeatMap& map) {
  constexpr int stops = 16;
  const MapColours colours(map);
  QLinearGradient ramp(0, 0, 1, 0);
  ramp.setCoordinateMode(QGradient::ObjectMode);
  for (int stop = 0; stop <= stops; ++stop) {
    const double share = static_cast<double>(stop) / stops;
    ramp.setColorAt(share, colours.of(colours.valueAt(share)));
  }
  return {mapValueText(map, colours.valueAt(1)), ramp,
          map.quantity == MapQuantity::Throughput ? QString::number(map.least, 'g', 2)
                                                  : mapValueText(map, colours.valueAt(0))};
}

bool HeatMapPlot::draw(const profiling::ShapeView& view) {
  if (!view.map) {
    return false;
  }
  const HeatMap& map = *view.map;
  std::vector<Series> series = marksOfMap(map);
  // The asked shape is white on black, so that it shows on any colour.
  for (const auto& [colour, size] : {std::pair{Qt::black, 14.0}, {Qt::white, 9.0}}) {
    series.push_back({.name = tr("asked"),
                      .xs = {view.answer.shape.sizes.at(map.across.axis)},
                      .ys = {view.answer.shape.sizes.at(map.up.axis)},
                      .colour = colour,
                      .shape = Shape::MarksOnly,
                      .mark = Mark::SolidDiamond,
                      .markSize = size});
  }
  const profiling::Surface& surface = *view.answer.surface;
  showSeries(axisOf(surface, map.across, width() - 5 * fontMetrics().height()),
             axisOf(surface, map.up, 2 * height()), std::move(series));
  setBands({{-HUGE_VAL, HUGE_VAL, refusedBrush()}});
  addPicture(pictureOfMap(map));
  return true;
}

Plot::Readout HeatMapPlot::readoutAt(QPoint point) const {
  const std::optional<profiling::ShapeView>& view = estimates().view();
  if (!view || !view->map) {
    return {};
  }
  const HeatMap& map = *view->map;
  const profiling::Surface& surface = *view->answer.surface;
  const double x = sizeClicked(surface, map.across, Qt::Horizontal, point);
  const double y = sizeClicked(surface, map.up, Qt::Vertical, point);
  const double value = mapValueAt(map, xAt(point), yAt(point));
  return {
      tr("%1 = %2\n%3 = %4\n%5")
          .arg(shown(surface.axisName(map.across.axis)), shown(profiling::numberText(x)),
               shown(surface.axisName(map.up.axis)), shown(profiling::numberText(y)),
               std::isnan(value) ? tr("No answer") : tr("about %1").arg(mapValueText(map, value))),
      x, y};
}

}  // namespace batchscope::widgets
