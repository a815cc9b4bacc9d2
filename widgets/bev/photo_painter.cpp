#include "widgets/bev/photo_painter.h"

#include <algorithm>
#include <cmath>

#include "widgets/bev/map_painter.h"

namespace batchscope::widgets {
namespace {

/// Paints the part of an edge that lies in front of the camera.
void paintEdgeOfBox(QPainter& painter, const QTransform& toPanel, const bev::Projection& camera,
                    bev::Vector3 from, bev::Vector3 to) {
  constexpr double nearest = 0.3;
  if (camera.of(from).z > camera.of(to).z) {
    std::swap(from, to);
  }
  const double near = camera.of(from).z;
  const double far = camera.of(to).z;
  if (!(far > nearest)) {
    return;
  }
  const double share = near < nearest ? (nearest - near) / (far - near) : 0;
  const bev::Vector3 first =
      camera.of({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
                 std::lerp(from.z, to.z, share)});
  const bev::Vector3 last = camera.of(to);
  const QLineF line = toPanel.map(QLineF(first.x, first.y, last.x, last.y));
  // Qt's rasteriser cannot take very distant coordinates.
  if (line.p1().manhattanLength() + line.p2().manhattanLength() < 1e6) {
    painter.drawLine(line);
  }
}

}  // namespace

ColourScale scaleOfLidarDepths(const bev::BevView& view) {
  return {.low = 0, .high = view.depthOfBin(view.sizes().frustum.bins - 1)};
}

void paintPhoto(QPainter& painter, const QRect& rect, const bev::Scene& scene, int64_t camera) {
  const pixels::Frame& photo = scene.photos[camera];
  const QImage whole(photo.rgb.data(), static_cast<int>(photo.width),
                     static_cast<int>(photo.height), 3 * photo.width, QImage::Format_RGB888);
  painter.drawImage(rect, whole.scaled(rect.size() * painter.device()->devicePixelRatio(),
                                       Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

void paintProjections(QPainter& painter, const QRect& rect, const BevState& state, int64_t camera) {
  const bev::Scene& scene = *state.pictures().scene;
  if (scene.projections.empty()) {
    return;
  }
  painter.save();
  painter.setClipRect(rect);
  const ColourScale scale = scaleOfLidarDepths(state.view());
  const int size = rect.width() > 400 ? 3 : 1;
  for (const bev::SeenPoint& point :
       scene.seen.slice(camera * scene.pointCount(), scene.pointCount())) {
    if (point.depth > 0) {
      painter.fillRect(
          rect.left() + static_cast<int>(point.across * static_cast<float>(rect.width())) -
              size / 2,
          rect.top() + static_cast<int>(point.down * static_cast<float>(rect.height())) - size / 2,
          size, size, QColor(scale.colourOf(point.depth)));
    }
  }
  const std::vector<double>& input = state.view().input.inputSize.values;
  const QTransform toPanel(rect.width() / input[1], 0, 0, rect.height() / input[0], rect.left(),
                           rect.top());
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(boxColour, 1));
  for (const bev::BoxCorners& box : scene.boxes) {
    for (size_t corner = 0; corner < 4; ++corner) {
      const size_t next = (corner + 1) % 4;
      for (const auto& [from, to] :
           {std::pair{corner, next}, {corner + 4, next + 4}, {corner, corner + 4}}) {
        paintEdgeOfBox(painter, toPanel, scene.projections[camera], box.at(from), box.at(to));
      }
    }
  }
  painter.restore();
}

}  // namespace batchscope::widgets
