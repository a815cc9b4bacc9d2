#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <QObject>

#include "engine/profiling/comparing/comparison.h"
#include "engine/profiling/curves/survey.h"
#include "engine/profiling/curves/traces.h"
#include "engine/profiling/queries/explanation.h"
#include "engine/profiling/throughput.h"
#include "widgets/profiling/curve_filter.h"
#include "widgets/profiling/drawn_sets.h"
#include "widgets/profiling/estimate_state.h"
#include "widgets/profiling/latency_axes.h"

namespace batchscope::widgets {

/// The views under the plot.
enum class ProfilingView : uint8_t { Rows, Query, Accuracy, Compare, Mapping };

struct ProfilePlace {
  int64_t table = 0;
  std::vector<int64_t> curves;
  std::optional<int64_t> row;

  bool operator==(const ProfilePlace&) const = default;
};

/// Holds what the profiling views show, and what is selected in them. They talk only to this.
class ProfilingState : public QObject {
  Q_OBJECT

 public:
  explicit ProfilingState(QObject* parent = nullptr);

  /// A null survey empties the state. With `keepsPlace` the same curves stay in sight, if they are
  /// still there.
  void setSurvey(std::shared_ptr<const profiling::Survey> survey, bool keepsPlace);
  void setComparison(std::shared_ptr<const profiling::Comparison> comparison);
  void setTraces(profiling::Traces traces);

  /// Sets the explanation, and shows the first of its look-ups that has rows.
  void setExplanation(std::optional<profiling::Explanation> explanation);

  const std::shared_ptr<const profiling::Survey>& survey() const { return survey_; }

  bool hasTable() const { return survey_ && !survey_->tables.empty(); }

  bool isDatabase() const {
    return survey_ && survey_->profile->layout == profiling::Layout::Database;
  }

  // These three need a table.
  const profiling::TableSurvey& tableSurvey() const { return survey_->tables[place_.table]; }

  const profiling::Table& table() const { return *tableSurvey().table; }

  /// It is null unless the table is a flat one with a curve.
  profiling::SharedSurface surface() const { return hasTable() ? tableSurvey().surface : nullptr; }

  /// Returns whether the Query view is in sight, and asks a flat table.
  bool showsEstimates() const { return view_ == ProfilingView::Query && surface(); }

  EstimateState& estimates() { return estimates_; }

  const EstimateState& estimates() const { return estimates_; }

  const std::shared_ptr<const profiling::Comparison>& comparison() const { return comparison_; }

  /// Returns null unless profiles are compared.
  const profiling::TablePair* tablePair() const;

  /// Returns the name of this profile or of the compared one, cut to what tells the two apart.
  QString sourceName(bool ofOther) const;
  /// Returns the open file if it belongs to a folder of tables, and else null.
  const profiling::ShelfEntry* openEntry() const;

  const CurveFilter& filter() const { return filter_; }

  /// With `hidesAll`, no curve of any table passes, and none stays drawn.
  void setFilter(CurveFilter filter, bool hidesAll);

  bool isFilteredOut() const { return isFilteredOut_; }

  const ProfilePlace& place() const { return place_; }

  /// Returns the selected row's curve, or else the first that is drawn.
  std::optional<int64_t> focusCurve() const;

  void chooseCurves(int64_t table, std::vector<int64_t> curves);
  void chooseTable(int64_t table);

  /// Selects a row, and brings its curve into sight.
  void selectRow(int64_t table, int64_t row);
  void clearRow();

  /// Goes back or forward through the places that were shown.
  void walkHistory(int steps);

  /// Of many chosen curves, only some are drawn.
  const std::vector<DrawnSet>& drawn() const { return drawn_; }

  const std::vector<int64_t>& drawnCurves() const { return drawnCurves_; }

  /// Returns the methods whose lines are drawn. Until the user chooses, they are the method of
  /// look-ups and `auto`. A marked gap shows those that disagree in it instead, and an answer adds
  /// its own.
  std::vector<profiling::Method> methods() const;
  void setMethods(std::vector<profiling::Method> methods);

  profiling::Method lookUpMethod() const;
  void setLookUpSettings(const Settings& settings);

  /// It is null unless the curves show their throughput in the place of their times.
  const profiling::Throughput* throughput() const {
    return showsThroughput_ && throughput_ ? &*throughput_ : nullptr;
  }

  void setShowsThroughput(bool shows);

  /// Returns how high a time is drawn at one x of a curve.
  double heightOf(int64_t curve, double x, double microseconds) const;

  LatencyAxes& axes() { return axes_; }

  Stretch wholeStretch() const { return axes_.wholeStretch(); }

  Stretch stretch() const { return axes_.stretch(); }

  void zoom(double x, double factor) { axes_.zoom(x, factor); }

  /// Marks a gap of the one curve that is drawn. The mark is cleared when other curves are chosen.
  void markGap(const profiling::Gap& gap);

  const std::optional<profiling::Gap>& markedGap() const { return gap_; }

  profiling::TraceRequest wantedTraces() const;

  /// Returns the traces that came last. A job computes them, so they may lag behind the wanted
  /// ones.
  const profiling::Traces& traces() const { return traces_; }

  ProfilingView view() const { return view_; }

  void setView(ProfilingView view);

  const std::optional<profiling::Explanation>& explanation() const { return explanation_; }

  /// Shows one of the answer's look-ups on the plot. `part` is an index into its lookUps.
  void showLookUp(int64_t part);

  /// Returns the look-up that is marked on the plot, or null.
  const profiling::Answer* shownLookUp() const;

 Q_SIGNALS:
  void surveyChanged();
  void comparisonChanged();
  void tableChanged();
  void filterChanged();
  void curvesChanged();
  void rowChanged();
  void viewChanged();
  void explanationChanged();
  /// This is emitted after any change that the plots show.
  void plotChanged();

 private:
  void moveTo(ProfilePlace place);
  void announceMoveFrom(const ProfilePlace& earlier);
  void chooseDrawnSets();
  void takeUpTable();

  std::shared_ptr<const profiling::Survey> survey_;
  std::shared_ptr<const profiling::Comparison> comparison_;
  std::optional<profiling::Explanation> explanation_;
  std::optional<int64_t> shownPart_;
  std::optional<profiling::Gap> gap_;
  profiling::Traces traces_;
  Settings lookUpSettings_;

  ProfilePlace place_;
  std::vector<ProfilePlace> history_;
  int64_t placeInHistory_ = 0;
  std::vector<int64_t> drawnCurves_;
  std::vector<DrawnSet> drawn_;
  LatencyAxes axes_;
  EstimateState estimates_;
  CurveFilter filter_;
  bool isFilteredOut_ = false;
  std::optional<profiling::Throughput> throughput_;
  bool showsThroughput_ = false;
  /// This is set once the user has chosen.
  std::optional<std::vector<profiling::Method>> methods_;
  ProfilingView view_ = ProfilingView::Rows;
};

}  // namespace batchscope::widgets
