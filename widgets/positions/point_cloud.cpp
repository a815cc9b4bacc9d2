#include "widgets/positions/point_cloud.h"

#include <algorithm>
#include <cmath>

#include "widgets/common/theme.h"
#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {
namespace {

using positions::Position;

constexpr int64_t mostPoints = 40'000;
constexpr int64_t mostDiffering = 10'000;

/// Calls `take` with 0, stride, 2 * stride and so on, and always with the last index.
template <class Take>
void forEvery(int64_t stride, int64_t count, const Take& take) {
  for (int64_t index = 0; index < count - 1; index += stride) {
    take(index);
  }
  if (count > 0) {
    take(count - 1);
  }
}

class CloudMaker {
 public:
  explicit CloudMaker(const positions::PositionsView& view) : view_(view) {}

  /// Adds about `share` of the segment's tokens.
  void addSegment(const positions::Segment& segment, double share) {
    const QRgb colour = colourOf(segment).rgb();
    const IndexRange tokens = segment.tokens;
    if (!segment.hasShape() || positions::productOf(segment.shape) != tokens.size()) {
      forEvery(std::llround(1 / share), tokens.size(),
               [&](int64_t place) { addPlain(tokens.begin + place, colour); });
      return;
    }
    const int64_t steps = segment.shape[0];
    const int64_t height = segment.shape[1];
    const int64_t width = segment.shape[2];
    const auto longAxes =
        static_cast<double>(std::max<int64_t>(1, 3 - std::ranges::count(segment.shape, 1)));
    const auto stride = static_cast<int64_t>(std::ceil(std::pow(share, -1 / longAxes)));
    forEvery(stride, steps, [&](int64_t step) {
      forEvery(stride, height, [&](int64_t line) {
        const int64_t first = tokens.begin + (step * height + line) * width;
        forEvery(stride, width, [&](int64_t column) { addPlain(first + column, colour); });
      });
    });
  }

  void addDiffering(IndexRange tokens) {
    const int64_t* first = std::ranges::lower_bound(view_.differing, tokens.begin);
    const int64_t count = std::ranges::lower_bound(view_.differing, tokens.end) - first;
    const QRgb ghost = mixed(theme().error, theme().canvas, 0.4).rgb();
    forEvery(count / mostDiffering + 1, count, [&](int64_t which) {
      const int64_t token = first[which];
      add({view_.shown.positions[token], token, theme().error.rgb()});
      add({view_.against.positions[token], token, ghost, true});
    });
  }

  PointCloud finish() { return std::move(cloud_); }

 private:
  void addPlain(int64_t token, QRgb colour) {
    if (!view_.differsAt(token)) {
      add({view_.shown.positions[token], token, colour});
    }
  }

  void add(const CloudPoint& point) {
    const Position& at = point.position;
    if (!(std::abs(at.t) + std::abs(at.h) + std::abs(at.w) < 1e30)) {
      return;
    }
    const Position least = cloud_.points.empty() ? at : cloud_.least;
    const Position most = cloud_.points.empty() ? at : cloud_.most;
    cloud_.least = {std::min(least.t, at.t), std::min(least.h, at.h), std::min(least.w, at.w)};
    cloud_.most = {std::max(most.t, at.t), std::max(most.h, at.h), std::max(most.w, at.w)};
    cloud_.points.push_back(point);
  }

  const positions::PositionsView& view_;
  PointCloud cloud_;
};

/// One pixel of a ball that is lit from the upper left.
struct BallPixel {
  int x;
  int y;
  float rise;  ///< towards the eye, in pixels
  int light;   ///< 256 leaves the colour as it is.
};

std::vector<BallPixel> ballOf(double radius) {
  std::vector<BallPixel> pixels;
  const int reach = static_cast<int>(radius);
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (const double rise = std::sqrt(radius * radius - x * x - y * y); rise >= 0) {
        const double facing = (0.8 * rise - 0.4 * x - 0.45 * y) / radius;
        pixels.push_back({x, y, static_cast<float>(rise), static_cast<int>(190 + 90 * facing)});
      }
    }
  }
  return pixels;
}

QRgb lit(QRgb colour, int light) {
  const auto channel = [light](int value) { return std::min(255, value * light / 256); };
  return qRgb(channel(qRed(colour)), channel(qGreen(colour)), channel(qBlue(colour)));
}

}  // namespace

Camera::Projector::Projector(const Camera& camera)
    : camera_(camera),
      sinYaw_(std::sin(camera.yaw)),
      cosYaw_(std::cos(camera.yaw)),
      sinPitch_(std::sin(camera.pitch)),
      cosPitch_(std::cos(camera.pitch)) {}

Camera::Projected Camera::Projector::operator()(const Position& position) const {
  const double t = position.t - camera_.centre.t;
  const double h = position.h - camera_.centre.h;
  const double w = position.w - camera_.centre.w;
  const double away = t * cosYaw_ - w * sinYaw_;
  const QPointF onScreen(w * cosYaw_ + t * sinYaw_, h * cosPitch_ - away * sinPitch_);
  return {camera_.origin + camera_.scale * onScreen, away * cosPitch_ + h * sinPitch_};
}

PointCloud cloudOf(const positions::PositionsView& view, IndexRange segments) {
  constexpr int64_t leastPointsOfSegment = 8;
  const std::vector<positions::Segment>& all = view.prompt.segments;
  const IndexRange tokens{all[segments.begin].tokens.begin, all[segments.end - 1].tokens.end};
  const double share =
      std::min(1.0, static_cast<double>(mostPoints) / static_cast<double>(tokens.size()));

  CloudMaker maker(view);
  // Text and vision take turns, so an even stride would drop one of the two.
  const int64_t stride =
      share < 1 ? segments.size() * leastPointsOfSegment / mostPoints / 2 * 2 + 1 : 1;
  forEvery(stride, segments.size(), [&](int64_t place) {
    maker.addSegment(all[segments.begin + place],
                     std::min(1.0, share * static_cast<double>(stride)));
  });
  maker.addDiffering(tokens);
  PointCloud cloud = maker.finish();
  cloud.isThinned = share < 1;
  return cloud;
}

int32_t CloudPicture::pointNear(QPoint place) const {
  constexpr int reach = 6;
  int32_t nearest = -1;
  int distance = INT_MAX;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const QPoint pixel = (place + QPoint(x, y)) * pixelsPerUnit;
      const int32_t point =
          image.rect().contains(pixel) ? points[pixel.y() * image.width() + pixel.x()] : -1;
      if (point >= 0 && x * x + y * y < distance) {
        nearest = point;
        distance = x * x + y * y;
      }
    }
  }
  return nearest;
}

CloudPicture pictureOf(const PointCloud& cloud, const Camera& camera, QSize size,
                       double pixelRatio) {
  constexpr size_t mostSmoothedPoints = 5000;
  const bool few = cloud.points.size() <= mostSmoothedPoints;
  // Drawn at twice the size and scaled down, the balls get smooth edges.
  const double density = few ? std::max(pixelRatio, 2.0) : pixelRatio;
  CloudPicture picture{QImage(size * density, QImage::Format_ARGB32_Premultiplied), {}, density};
  QImage& image = picture.image;
  image.fill(Qt::transparent);
  picture.points.assign(static_cast<size_t>(image.width()) * image.height(), -1);
  std::vector<float> depths(picture.points.size(), HUGE_VALF);

  const double radius = std::clamp(0.36 * camera.scale, 1.5, few ? 11.0 : 5.0) * density;
  const std::array balls{ballOf(radius), ballOf(0.6 * radius)};
  const QRectF inSight = QRectF(image.rect()).adjusted(-radius, -radius, radius, radius);
  const Camera::Projector project(camera);
  auto* pixels = reinterpret_cast<QRgb*>(image.bits());
  const int width = image.width();
  const int height = image.height();

  for (size_t index = 0; index < cloud.points.size(); ++index) {
    const CloudPoint& point = cloud.points[index];
    const auto [place, depth] = project(point.position);
    if (!inSight.contains(place * density)) {
      continue;
    }
    const QPoint middle = (place * density).toPoint();
    const auto middleDepth = static_cast<float>(depth * camera.scale * density);
    for (const BallPixel& pixel : balls[point.isGhost ? 1 : 0]) {
      const int x = middle.x() + pixel.x;
      const int y = middle.y() + pixel.y;
      const int at = y * width + x;
      if (x >= 0 && x < width && y >= 0 && y < height && middleDepth - pixel.rise <= depths[at]) {
        depths[at] = middleDepth - pixel.rise;
        pixels[at] = lit(point.colour, pixel.light);
        picture.points[at] = static_cast<int32_t>(index);
      }
    }
  }
  return picture;
}

}  // namespace batchscope::widgets
