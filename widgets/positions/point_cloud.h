#pragma once

// This file projects and paints tokens as points in space, without OpenGL.

#include <vector>

#include <QImage>
#include <QPointF>
#include <QRgb>

#include "engine/positions/positions_view.h"

namespace batchscope::widgets {

/// An orthographic view. On screen, w starts out to the right and h downwards, as in an image.
struct Camera {
  double yaw = 0;    ///< It is in radians. At 0 the camera looks along t.
  double pitch = 0;  ///< It is in radians. Above 0 the camera looks from above.
  positions::Position centre;
  double scale = 1;  ///< This many pixels stand for one position.
  QPointF origin;    ///< where the centre is drawn

  struct Projected {
    QPointF point;
    double depth = 0;  ///< in positions; larger is further away
  };

  /// Projects through a camera, whose sines and cosines it works out only once.
  class Projector {
   public:
    explicit Projector(const Camera& camera);
    Projected operator()(const positions::Position& position) const;

   private:
    const Camera& camera_;
    double sinYaw_, cosYaw_, sinPitch_, cosPitch_;
  };
};

struct CloudPoint {
  positions::Position position;
  int64_t token = 0;
  QRgb colour = 0;
  bool isGhost = false;  ///< A ghost marks where the compared ids put a token that differs.
};

struct PointCloud {
  std::vector<CloudPoint> points;
  positions::Position least;
  positions::Position most;
  bool isThinned = false;
};

/// Returns the tokens of some segments as points. If they exceed a budget, each segment is thinned
/// evenly along each of its axes, and keeps its edges. Tokens that differ have a budget of their
/// own.
PointCloud cloudOf(const positions::PositionsView& view, IndexRange segments);

/// The points, drawn as shaded balls on a transparent ground, with the nearest on top.
struct CloudPicture {
  QImage image;
  /// For each pixel, this is the point that shows there, or -1.
  std::vector<int32_t> points;
  double pixelsPerUnit = 1;  ///< The image has this many pixels for each of the widget's.

  /// Returns the visible point that is nearest to a place, or -1 if none is within a few pixels.
  int32_t pointNear(QPoint place) const;
};

CloudPicture pictureOf(const PointCloud& cloud, const Camera& camera, QSize size,
                       double pixelRatio);

}  // namespace batchscope::widgets
