#pragma once

#include "widgets/common/plot.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Shows under each point how wrong the methods are when it is left out. In the Compare view it
/// shows the ratio of the times instead.
class ErrorStrip : public Plot {
  Q_OBJECT

 public:
  explicit ErrorStrip(ProfilingState& state, QWidget* parent = nullptr);

  bool showsRatios() const;

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showState();
  QStringList captionOf(bool isEmpty) const;
  Readout readoutAt(QPoint point) const;

  ProfilingState& state_;
  std::vector<Series> series_;
};

}  // namespace batchscope::widgets
