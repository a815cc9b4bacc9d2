#pragma once

#include <functional>
#include <vector>

#include <QWidget>

#include "widgets/common/list_table.h"
#include "widgets/profiling/profiling_state.h"
#include "widgets/profiling/verdict_box.h"

namespace batchscope::widgets {

/// Shows a query's answer, how it came about, and the rows or parts behind it. Choosing one of
/// those shows it on the plot.
class AnswerPane : public QWidget {
  Q_OBJECT

 public:
  explicit AnswerPane(ProfilingState& state, QWidget* parent = nullptr);

  /// Shows a text in the place of an answer.
  void showProblem(const QString& text);

 private:
  void showExplanation();
  void showVerdict(const profiling::Explanation& explanation);
  void listEvidence(const profiling::Explanation& explanation);

  ProfilingState& state_;
  VerdictBox* verdict_;
  ListTable* evidence_;
  std::vector<std::function<void()>> jumps_;  ///< one for each row of the evidence
  QString problem_;
};

}  // namespace batchscope::widgets
