#include "widgets/profiling/accuracy_pane.h"

#include <algorithm>

#include <QTableView>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/telling_elision.h"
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
      gaps_(new ListTable(tr("Measure next"), {{tr("Spread")}})) {
  methods_->setObjectName("method-errors");
  gaps_->setObjectName("gaps");
  gaps_->view().setItemDelegateForColumn(3, new TellingDelegate(this));
  tightColumn(this)->addWidget(splitterOf(Qt::Horizontal, paneOf(methodsHeading_, methods_),
                                          paneOf(gapsHeading_, gaps_), {4300, 5700}));
  connect(&state, &ProfilingState::tableChanged, this, &AccuracyPane::showMethods);
  connect(&state, &ProfilingState::tableChanged, this, &AccuracyPane::showGaps);
  connect(&state, &ProfilingState::filterChanged, this, &AccuracyPane::showGaps);
  connect(&state.estimates(), &EstimateState::proposalsChanged, this, &AccuracyPane::showGaps);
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
  constexpr size_t mostGaps = 100;
  listedGaps_.clear();
  if (state_.estimates().listed()) {
    showProposals();
    return;
  }
  std::vector<ListTable::Row> rows;
  if (state_.hasTable()) {
    const std::vector<int64_t> passing =
        state_.filter().curvesPassing(state_.table()).value_or(std::vector<int64_t>());
    for (const profiling::Gap& gap : state_.tableSurvey().accuracy.gaps) {
      if (listedGaps_.size() < mostGaps && std::ranges::binary_search(passing, gap.curve)) {
        listedGaps_.push_back(gap);
      }
    }
  }
  rows.reserve(listedGaps_.size());
  for (const auto& [curve, left, x, spread] : listedGaps_) {
    const std::vector<profiling::Sample>& points = state_.table().curves[curve].set.points;
    rows.push_back({errorEntry(spread),
                    {shown(profiling::numberText(x)), x},
                    {shown(profiling::numberText(points[left].x) + " – " +
                           profiling::numberText(points[left + 1].x)),
                     points[left].x},
                    {curveLabel(state_.table(), curve)}});
  }
  const QString within = state_.filter().isEmpty() ? QString() : tr(", within the filter");
  gapsHeading_->setContent(tr("Measure next"),
                           (rows.empty() ? tr("there is no gap in which the methods disagree")
                                         : tr("the gaps in which the methods disagree most")) +
                               within,
                           {});
  gaps_->setColumns(
      {{tr("Spread")}, {tr("Measure at")}, {tr("Between"), false}, {tr("Curve"), false}});
  gaps_->setRows(std::move(rows));
  gaps_->view().sortByColumn(0, Qt::DescendingOrder);
}

void AccuracyPane::showProposals() {
  std::vector<ListTable::Row> rows;
  for (const profiling::Proposal& proposal : state_.estimates().proposals()) {
    // The sizes come first, since the keys may not all fit.
    const std::vector<profiling::Assignment> shape(proposal.shape.rbegin(), proposal.shape.rend());
    rows.push_back(
        {{.text = shown(needText(proposal)),
          .number = -static_cast<double>(rows.size()),
          .icon = proposal.isMiss ? std::optional(Severity::Warning) : std::nullopt},
         {QString::number(proposal.query), static_cast<double>(proposal.query)},
         {QString::number(proposal.queryCount), static_cast<double>(proposal.queryCount)},
         {shown(profiling::assignmentsText(shape))}});
  }
  const QString within = state_.filter().isEmpty() ? QString() : tr(", within the filter");
  gapsHeading_->setContent(tr("Measure next"),
                           (rows.empty() ? tr("none of your shapes needs it")
                                         : tr("for your shapes, the least sure first")) +
                               within,
                           {});
  gaps_->setColumns({{tr("Now")}, {tr("Query")}, {tr("Serves")}, {tr("Measure at"), false}});
  gaps_->setRows(std::move(rows));
  gaps_->view().sortByColumn(0, Qt::DescendingOrder);
}

void AccuracyPane::goToGap(int64_t item) {
  if (EstimateState& estimates = state_.estimates(); estimates.listed()) {
    estimates.askListed(estimates.proposals().at(item).query);
    state_.setView(ProfilingView::Query);
    return;
  }
  const profiling::Gap gap = listedGaps_.at(item);
  state_.chooseCurves(state_.place().table, {gap.curve});
  state_.markGap(gap);
}

}  // namespace batchscope::widgets
