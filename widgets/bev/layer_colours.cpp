#include "widgets/bev/layer_colours.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

/// Cells near the car sum a hundred times what others do, so the fullest are left to saturate.
ColourScale usualScaleOf(const bev::Layer& layer, bool mayDiverge) {
  const double reach = layer.usual > 0 ? layer.usual : 1;
  if (mayDiverge && layer.least < 0) {
    return {-reach, reach, true};
  }
  return {std::max(layer.least, -reach), reach};
}

ColouredLayer comparedLayer(const BevState& state, Shows shows, bool onPixels) {
  const std::optional<bev::Comparison>& comparison = state.pictures().comparison;
  if (!comparison || isGradient(state.choice().pair) != onPixels) {
    return {};
  }
  if (shows == Shows::Difference) {
    const double largest = std::max(comparison->difference.most, -comparison->difference.least);
    return {.layer = &comparison->difference,
            .scale = {-largest, largest, true},
            .noise = 1e-5 * comparison->second.usual};
  }
  // Both sides share one scale, which comes from the second, since that is the trusted one.
  return {shows == Shows::First ? &comparison->first : &comparison->second,
          usualScaleOf(comparison->second, state.choice().mapLayer == bev::MapLayer::Channel)};
}

}  // namespace

QColor cameraColour(int64_t camera) {
  // These are light enough to stand out on the dark end of viridis, and none is a colour of
  // findings.
  static constexpr std::array<QRgb, 12> colours{0x56b4e9, 0xf0e442, 0xe08fbc, 0x1fbf92,
                                                0xa79bf5, 0xd9b48f, 0x9adfe0, 0xaab74a,
                                                0xf7c9d4, 0x6f8fd8, 0xb9f0b0, 0xc76fd0};
  return colours.at(camera % std::ssize(colours));
}

QString cameraName(const BevState& state, int64_t camera) {
  const std::vector<bev::Wedge>& wedges = state.view().wedges;
  if (const std::vector<std::string>& names = state.view().input.cameraNames;
      camera < std::ssize(names)) {
    return QString::number(camera) + ' ' + shown(names[camera]).remove(QRegularExpression("^CAM_"));
  }
  if (wedges.empty()) {
    return QObject::tr("camera %1").arg(camera);
  }
  return QString::number(camera) + ' ' +
         shown(wedges[state.choice().sample * state.frustum().cameras + camera].direction());
}

QString shortNumber(double value) {
  constexpr double leastWhole = 100;
  const bool isWhole = std::abs(value) >= leastWhole && std::abs(value) < 1e6;
  return QString::number(value + 0.0, isWhole ? 'f' : 'g', isWhole ? 0 : 3)
      .replace('-', QChar(0x2212));
}

ColouredLayer ColouredLayer::ofMap(const BevState& state, Shows shows) {
  if (shows != Shows::Own) {
    return comparedLayer(state, shows, false);
  }
  const bev::Layer& layer = state.pictures().map;
  switch (state.choice().mapLayer) {
    case bev::MapLayer::Points:
      return {&layer, {1, std::max(layer.most, 2.0)}, Kind::Logarithmic};
    case bev::MapLayer::DominantCamera:
      return {&layer, {}, Kind::Cameras};
    case bev::MapLayer::Cameras:
      return {&layer, {0, std::max(layer.most, 1.0)}};
    default:
      return {&layer, usualScaleOf(layer, state.choice().mapLayer == bev::MapLayer::Channel)};
  }
}

ColouredLayer ColouredLayer::ofPixels(const BevState& state, Shows shows) {
  if (shows != Shows::Own) {
    return comparedLayer(state, shows, true);
  }
  const bev::Layer& layer = state.pictures().pixels();
  switch (state.choice().pixelLayer) {
    case bev::PixelLayer::KeptShare:
      return {&layer, {0, 1}};
    case bev::PixelLayer::ExpectedDepth:
      return {&layer, usualScaleOf(layer, false), Kind::Linear,
              state.view().rig ? " m" : QObject::tr(" bins")};
    case bev::PixelLayer::Entropy:
      return {&layer, usualScaleOf(layer, false), Kind::Linear, QObject::tr(" bits")};
    default:
      return {&layer, usualScaleOf(layer, false)};
  }
}

QRgb ColouredLayer::colourOf(float value) const {
  if (kind == Kind::Cameras) {
    return cameraColour(std::max<int64_t>(static_cast<int64_t>(value), 0)).rgb();
  }
  if (kind == Kind::Logarithmic) {
    return ColourScale{0, std::log(scale.high)}.colourOf(std::log(std::max(value, 1.0F)));
  }
  ColourScale tinted = scale;
  tinted.tintsAllButZero = noise > 0 && std::abs(value) > noise;
  return tinted.colourOf(value);
}

void ColouredLayer::paintKey(QPainter& painter, const QRect& area) const {
  if (layer == nullptr || kind == Kind::Cameras) {
    return;
  }
  constexpr int gap = 5;
  const auto isPast = [](double value, double end) {
    return std::abs(value) > std::abs(end) * 1.001;
  };
  const QString low = (isPast(layer->least, scale.low) ? "≤ " : "") + shortNumber(scale.low);
  const QString high = (isPast(layer->most, scale.high) ? "≥ " : "") + shortNumber(scale.high) +
                       unit + (kind == Kind::Logarithmic ? QObject::tr(", log") : "");
  const QFontMetrics metrics = painter.fontMetrics();
  painter.setPen(theme().mutedText);
  painter.drawText(area, Qt::AlignLeft | Qt::AlignVCenter, low);
  painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, high);

  const int inset = area.height() / 2 - 4;
  const QRect bar = area.adjusted(metrics.horizontalAdvance(low) + gap, inset,
                                  -metrics.horizontalAdvance(high) - gap, -inset);
  const ColourScale ramp{scale.diverging ? -1.0 : 0.0, 1, scale.diverging};
  for (int x = 0; x < bar.width(); ++x) {
    painter.fillRect(bar.left() + x, bar.top(), 1, bar.height(),
                     QColor(ramp.colourOf(std::lerp(ramp.low, 1.0, (x + 0.5) / bar.width()))));
  }
}

}  // namespace batchscope::widgets
