#pragma once

#include <QColor>
#include <QPainter>
#include <QString>

#include "widgets/bev/bev_state.h"
#include "widgets/common/colour_scale.h"

namespace batchscope::widgets {

QColor cameraColour(int64_t camera);

/// Returns a name such as "2 front right" for a camera of the sample on screen. Without geometry it
/// is "camera 2".
QString cameraName(const BevState& state, int64_t camera);

/// Formats a number with few enough digits to read at a glance.
QString shortNumber(double value);

/// Which numbers a map or the camera panels show.
enum class Shows : uint8_t { Own, First, Second, Difference };

/// A layer, with the colours that it is drawn in.
struct ColouredLayer {
  enum class Kind : uint8_t { Linear, Logarithmic, Cameras };

  const bev::Layer* layer = nullptr;  ///< null if there is nothing to show
  ColourScale scale;
  Kind kind = Kind::Linear;
  QString unit;
  /// A difference larger than this is tinted, however small it is beside the largest.
  double noise = 0;

  static ColouredLayer ofMap(const BevState& state, Shows shows);
  static ColouredLayer ofPixels(const BevState& state, Shows shows);

  QRgb colourOf(float value) const;

  /// Paints the colour ramp between the numbers at its ends. A layer of cameras has no such key.
  void paintKey(QPainter& painter, const QRect& area) const;
};

}  // namespace batchscope::widgets
