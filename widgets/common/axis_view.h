#pragma once

#include <QObject>
#include <QVariantAnimation>

#include "widgets/common/axis_layout.h"

namespace batchscope::widgets {

enum class Motion : uint8_t { Jump, Glide };

/// Which part of an axis is on screen. The views of one axis share it.
class AxisView : public QObject {
  Q_OBJECT

 public:
  explicit AxisView(QObject* parent = nullptr);

  int64_t length() const { return length_; }

  AxisWindow window() const { return window_; }

  /// Returns where a glide will end. Moves start from there, so that quick ones add up.
  AxisWindow target() const { return target_; }

  bool showsAll() const { return target_.span >= static_cast<double>(length_); }

  bool isGliding() const { return glide_.state() == QAbstractAnimation::Running; }

  /// Shows all of an axis of this length.
  void reset(int64_t length);

  void moveTo(AxisWindow window, Motion motion);
  void fitAll();

  /// A factor below 1 zooms in. `position` stays where it is on screen.
  void zoomAbout(double position, double factor);
  /// Zooms about the part of `range` that is in sight, or else about the middle of the window.
  void zoomAround(IndexRange range, double factor);

  void panBy(double elements, Motion motion);
  void centreOn(IndexRange range);

  /// Shows `range` with a margin, and at least `leastSpan` elements.
  void frame(IndexRange range, double leastSpan);

  /// Pans no further than it takes to show an element.
  void reveal(int64_t index);

 Q_SIGNALS:
  void changed();

 private:
  double clampedSpan(double span) const;
  void showGlideAt(double share);
  void show(AxisWindow window);

  int64_t length_ = 0;
  AxisWindow window_;
  AxisWindow origin_;
  AxisWindow target_;
  QVariantAnimation glide_;
};

}  // namespace batchscope::widgets
