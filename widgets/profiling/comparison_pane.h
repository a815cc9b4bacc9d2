#pragma once

#include <QWidget>

#include "widgets/common/list_table.h"
#include "widgets/common/view_heading.h"
#include "widgets/profiling/profiling_state.h"

class QPushButton;

namespace batchscope::widgets {

/// Each curve of the table against its counterpart in another version, or on another device.
class ComparisonPane : public QWidget {
  Q_OBJECT

 public:
  explicit ComparisonPane(ProfilingState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  void otherRequested();

 private:
  void showPairs();
  void followCurves();

  ProfilingState& state_;
  ViewHeading* heading_;
  ListTable* pairs_;
  QWidget* invitation_;
  std::vector<int64_t> listed_;
};

}  // namespace batchscope::widgets
