#pragma once

#include <QWidget>

#include "widgets/common/list_table.h"
#include "widgets/common/view_heading.h"
#include "widgets/profiling/profiling_state.h"

class QLabel;

namespace batchscope::widgets {

/// Compares the table with its counterpart in another version, or on another device. It leads with
/// the group of rows that has slowed down most, and lists the curves of the chosen group.
class ComparisonPane : public QWidget {
  Q_OBJECT

 public:
  explicit ComparisonPane(ProfilingState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  void otherRequested();

 private:
  void showPair();
  void showHeading(const profiling::TablePair& pair);
  void listCurves(const profiling::TablePair& pair, const profiling::KeyGroup& group);
  void chooseGroup(int64_t item);
  void followCurves();

  ProfilingState& state_;
  ViewHeading* heading_;
  QLabel* unpaired_;
  QLabel* unlisted_;
  ListTable* groups_;
  ListTable* pairs_;
  QWidget* results_;
  QWidget* invitation_;
  std::vector<int64_t> listed_;
};

}  // namespace batchscope::widgets
