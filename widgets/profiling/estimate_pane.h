#pragma once

#include <QWidget>

#include "widgets/common/list_table.h"
#include "widgets/profiling/profiling_state.h"
#include "widgets/profiling/verdict_box.h"

namespace batchscope::widgets {

/// Shows a shape's estimate and its range, with the rows behind it. For a miss it lists the nearest
/// shapes that can be answered, and a click on one asks about that shape.
class EstimatePane : public QWidget {
  Q_OBJECT

 public:
  explicit EstimatePane(ProfilingState& state, QWidget* parent = nullptr);

 private:
  void showAnswer();
  void listSources(const profiling::ShapeAnswer& answer);
  void listNearest(const profiling::ShapeAnswer& answer);
  void follow(int64_t item);

  ProfilingState& state_;
  VerdictBox* verdict_;
  ListTable* rows_;
};

}  // namespace batchscope::widgets
