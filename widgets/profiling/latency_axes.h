#pragma once

#include <optional>
#include <span>
#include <vector>

#include <QObject>

#include "widgets/profiling/axis_scale.h"
#include "widgets/profiling/drawn_sets.h"

namespace batchscope::widgets {

/// Holds which axes of the latency plots are logarithmic, and which sizes are in sight.
class LatencyAxes : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  // These four emit nothing, since they are part of a larger change.

  /// Sets the axes that are logarithmic unless the user has chosen otherwise.
  void suggestLogarithmic(Qt::Orientations axes) { suggested_ = axes; }

  /// `asked` is the x of a query. The zoom stays if it shows some of the sets.
  void setContent(std::span<const DrawnSet> sets, std::optional<double> asked);

  void forgetZoom() { zoomed_.reset(); }

  void forgetChoices();

  bool isLogarithmic(Qt::Orientation axis) const;
  void setLogarithmic(Qt::Orientation axis, bool on);

  /// Returns the stretch that covers all points and the x of a query, with a margin.
  Stretch wholeStretch() const;

  Stretch stretch() const { return zoomed_ ? *zoomed_ : wholeStretch(); }

  void zoom(double x, double factor);
  void pan(double share);
  void fitAll();

  /// Centres a size that the zoom hides.
  void reveal(double x);

  /// Zooms to the points from index `first` to `last`, which are clamped to those that exist.
  void frame(std::span<const profiling::Sample> points, int64_t first, int64_t last);

 Q_SIGNALS:
  void changed();

 private:
  void setStretch(Stretch wanted);

  std::vector<double> sizes_;
  Qt::Orientations suggested_;
  std::optional<bool> logX_;
  std::optional<bool> logY_;
  std::optional<Stretch> zoomed_;
};

}  // namespace batchscope::widgets
