#pragma once

#include <QWidget>

#include "widgets/common/list_table.h"
#include "widgets/common/view_heading.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Shows how wrong each method is on the table, and where one more measurement would help most: for
/// the user's own shapes if a file of them is open, and else in the gaps of the curves that pass
/// the filter.
class AccuracyPane : public QWidget {
  Q_OBJECT

 public:
  explicit AccuracyPane(ProfilingState& state, QWidget* parent = nullptr);

 private:
  void showMethods();
  void showGaps();
  void showProposals();
  void goToGap(int64_t item);

  ProfilingState& state_;
  ViewHeading* methodsHeading_;
  ViewHeading* gapsHeading_;
  ListTable* methods_;
  ListTable* gaps_;
  std::vector<profiling::Method> listed_;
  std::vector<profiling::Gap> listedGaps_;
};

}  // namespace batchscope::widgets
