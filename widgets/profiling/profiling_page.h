#pragma once

#include <QWidget>

#include "widgets/profiling/answer_pane.h"
#include "widgets/profiling/column_chooser.h"
#include "widgets/profiling/estimate_plots.h"
#include "widgets/profiling/latency_plot.h"
#include "widgets/profiling/mapping_pane.h"
#include "widgets/profiling/query_form.h"
#include "widgets/profiling/shape_form.h"

class QLabel;
class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace batchscope::widgets {

class ViewHeading;

/// Shows the plots above the tabs for the rows, the query, the accuracy, the comparison and the
/// mapping.
class ProfilingPage : public QWidget {
  Q_OBJECT

 public:
  explicit ProfilingPage(ProfilingState& state, QWidget* parent = nullptr);

  /// Returns the plot that a figure is made of.
  const Plot& plot() const;

  ShapeForm& shapeForm() const { return *shapeForm_; }

  QueryForm& form() const { return *form_; }

  AnswerPane& answer() const { return *answer_; }

  MappingPane& mapping() const { return *mapping_; }

  /// Returns a title that names the table, and what the drawn curves have in common.
  QString plotTitle() const;

  /// Sets the text that is shown while there is no survey.
  void setPlaceholder(const QString& text);

  void showNextView();

 Q_SIGNALS:
  void columnsChosen(const batchscope::Settings& settings);
  void otherRequested();

 private:
  QWidget* makePlots();
  QWidget* besideAnswer(QWidget* form, QWidget* answer, int share) const;
  void fillTabs();
  void showSurvey();
  void showCurves();
  QString subtitle() const;
  QString reasonForNoCurves() const;

  ProfilingState& state_;
  ViewHeading* heading_;
  LatencyPlot* plot_;
  EstimatePlots* estimatePlots_;
  ShapeForm* shapeForm_;
  QStackedWidget* queries_;
  QueryForm* form_;
  AnswerPane* answer_;
  MappingPane* mapping_;
  ColumnChooser* chooser_;
  QLabel* reason_;
  QWidget* plots_;
  QStackedWidget* upper_;
  QTabWidget* tabs_;
  QSplitter* splitter_;
  bool hasRoomForPlots_ = true;
  QString placeholder_;
};

}  // namespace batchscope::widgets
