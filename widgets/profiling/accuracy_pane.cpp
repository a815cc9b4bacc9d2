#include "widgets/profiling/accuracy_pane.h"

#include <algorithm>

#include <QTableView>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {
namespace {

using profiling::Method;

ListTable::Entry errorEntry(double error, bool isBold = false) {
  return {.text = shown(profiling::errorText(error)), .number = error, .isBold = isBold};
}

}  // namespace

AccuracyPane::AccuracyPane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      methodsHeading_(new ViewHeading),
      gapsHeading_(new ViewHeading),
      methods_(new ListTable(
          tr("Errors by method"),
          {{tr("Method"), false}, {tr("Median")}, {tr("p90")}, {tr("Mean")}, {"", false}})),
      gaps_(new ListTable(
          tr("Gaps"),
          {{tr("Spread")}, {tr("Measure at")}, {tr("Between"), false}, {tr("Curve"), false}})) {
  methods_->setObjectName("method-errors");
  gaps_->setObjectName("gaps");
  gaps_->view().setTextElideMode(Qt::ElideLeft);
  gaps_->view().sortByColumn(0, Qt::DescendingOrder);
  tightColumn(this)->addWidget(splitterOf(Qt::Horizontal, paneOf(methodsHeading_, methods_),
                                          paneOf(gapsHeading_, gaps_), {4300, 5700}));
  connect(&state, &ProfilingState::tableChanged, this, &AccuracyPane::showMethods);
  connect(&state, &ProfilingState::tableChanged, this, &AccuracyPane::showGaps);
  connect(gaps_, &ListTable::chosen, this, &AccuracyPane::goToGap);
  connect(methods_, &ListTable::chosen, this, [this](int64_t item) {
    const Method usual = state_.lookUpMethod();
    const Method method = listed_.at(item);
    state_.setMethods(method == usual ? std::vector{usual} : std::vector{usual, method});
  });
}

void AccuracyPane::showMethods() {
  std::vector<ListTable::Row> rows;
  const int64_t heldOut = state_.hasTable() ? state_.tableSurvey().accuracy.heldOut : 0;
  if (heldOut > 0) {
    const profiling::TableAccuracy& accuracy = state_.tableSurvey().accuracy;
    const Method usual = state_.table().defaultMethod;
    listed_ = rankedMethods(accuracy);
    const double lowest = accuracy.of(listed_.front()).median;
    const auto leads = [usual](Method method) { return method == usual || method == Method::Auto; };
    std::ranges::stable_partition(listed_, leads);
    for (const Method method : listed_) {
      const auto& [median, p90, mean] = accuracy.of(method);
      QStringList notes{method == usual ? tr("default") : "",
                        median == lowest ? tr("best median") : ""};
      notes.removeAll(QString());
      rows.push_back({{shown(nameOf(method)), static_cast<double>(rows.size()), {}, leads(method)},
                      errorEntry(median, leads(method)),
                      errorEntry(p90, leads(method)),
                      errorEntry(mean, leads(method)),
                      {notes.join(", ")}});
    }
  }
  methods_->setRows(std::move(rows));
  methodsHeading_->setContent(tr("Leave-one-out error"),
                              heldOut > 0
                                  ? tr("over %1 of the table").arg(shown(counted(heldOut, "point")))
                                  : tr("no curve has three points"),
                              {});
}

void AccuracyPane::showGaps() {
  std::vector<ListTable::Row> rows;
  if (state_.hasTable()) {
    for (const auto& [curve, left, x, spread] : state_.tableSurvey().accuracy.gaps) {
      const std::vector<profiling::Sample>& points = state_.table().curves[curve].set.points;
      rows.push_back({errorEntry(spread),
                      {shown(profiling::numberText(x)), x},
                      {shown(profiling::numberText(points[left].x) + " – " +
                             profiling::numberText(points[left + 1].x)),
                       points[left].x},
                      {curveLabel(state_.table(), curve)}});
    }
  }
  gapsHeading_->setContent(tr("Measure next"),
                           rows.empty() ? tr("there is no gap in which the methods disagree")
                                        : tr("the gaps in which the methods disagree most"),
                           {});
  gaps_->setRows(std::move(rows));
}

void AccuracyPane::goToGap(int64_t item) {
  const profiling::Gap& gap = state_.tableSurvey().accuracy.gaps.at(item);
  state_.chooseCurves(state_.place().table, {gap.curve});

  state_.markGap(gap);
}

}  // namespace batchscope::widgets
