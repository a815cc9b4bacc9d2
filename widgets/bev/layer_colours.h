#pragma once

#include <QColor>
#include <QPainter>
#include <QString>

#include "widgets/bev/bev_state.h"
#include "widgets/common/colour_scale.h"

namespace batchscope::widgets {

QColor cameraColour(int64_t camera);

/// "2 front right", or without geometry "camera 2". It is of the sample on screen.
QString cameraName(const BevState& state, int64_t camera);

/// Few enough digits to read at a glance.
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
  double noise = 0;  ///< a difference larger than this is tinted, however small beside the largest

  static ColouredLayer ofMap(const BevState& state, Shows shows);
  static ColouredLayer ofPixels(const BevState& state, Shows shows);

  QRgb colourOf(float value) const;

  /// The ramp, between the numbers at its ends. Cameras need none.
  void paintKey(QPainter& painter, const QRect& area) const;
};

}  // namespace batchscope::widgets
