#include "widgets/profiling/comparison_pane.h"

#include <algorithm>

#include <QLabel>
#include <QPushButton>
#include <QTableView>
#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/telling_elision.h"
#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {
namespace {

ListTable::Entry ratioEntry(double ratio) {
  return {shown(profiling::ratioText(ratio)), ratio};
}

ListTable::Entry pairedRowsEntry(int64_t rows) {
  return {shown(grouped(rows)), static_cast<double>(rows)};
}

}  // namespace

ComparisonPane::ComparisonPane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      unpaired_(mutedLabel({})),
      unlisted_(mutedLabel({})),
      groups_(
          new ListTable(tr("Groups compared"), {{tr("Ratio")}, {tr("Rows")}, {tr("Key"), false}})),
      pairs_(new ListTable(
          tr("Curves compared"),
          {{tr("Ratio")}, {tr("Lowest")}, {tr("Highest")}, {tr("Rows")}, {tr("Curve"), false}})),
      results_(new QWidget),
      invitation_(new QWidget) {
  groups_->setObjectName("key-groups");
  groups_->view().setItemDelegateForColumn(2, new TellingDelegate(this));
  pairs_->setObjectName("curve-pairs");
  pairs_->view().setItemDelegateForColumn(4, new TellingDelegate(this));
  for (const ListTable* list : {groups_, pairs_}) {
    list->view().sortByColumn(0, Qt::DescendingOrder);
  }
  unpaired_->setObjectName("unpaired");
  unpaired_->setWordWrap(true);
  unpaired_->setContentsMargins(fontMetrics().height(), 3, fontMetrics().height(), 5);
  unpaired_->setMaximumHeight(3 * fontMetrics().lineSpacing() + 10);
  unlisted_->setContentsMargins(unpaired_->contentsMargins());
  unlisted_->hide();
  QVBoxLayout* results = tightColumn(results_);
  results->addWidget(heading_);
  results->addWidget(splitterOf(Qt::Horizontal, groups_, pairs_, {3600, 6400}), 1);
  results->addWidget(unlisted_, 0, Qt::AlignRight);
  results->addWidget(unpaired_);

  auto* button = new QPushButton(tr("Compare With…"));
  connect(button, &QPushButton::clicked, this, &ComparisonPane::otherRequested);
  auto* centred = new QVBoxLayout(invitation_);
  centred->setSpacing(10);
  centred->addStretch();
  centred->addWidget(mutedLabel(tr("Overlay the tables of another version or device.")), 0,
                     Qt::AlignHCenter);
  centred->addWidget(button, 0, Qt::AlignHCenter);
  centred->addStretch();

  QVBoxLayout* column = tightColumn(this);
  column->addWidget(results_, 1);
  column->addWidget(invitation_, 1);

  connect(&state, &ProfilingState::tableChanged, this, &ComparisonPane::showPair);
  connect(&state, &ProfilingState::comparisonChanged, this, &ComparisonPane::showPair);
  connect(&state, &ProfilingState::curvesChanged, this, &ComparisonPane::followCurves);
  connect(groups_, &ListTable::chosen, this, &ComparisonPane::chooseGroup);
  connect(pairs_, &ListTable::chosen, this,
          [this](int64_t item) { state_.chooseCurves(state_.place().table, {listed_.at(item)}); });
}

void ComparisonPane::showPair() {
  const profiling::TablePair* pair = state_.tablePair();
  results_->setVisible(pair != nullptr);
  invitation_->setVisible(pair == nullptr);
  listed_.clear();
  unlisted_->hide();
  pairs_->setRows({});
  groups_->setRows({});
  if (pair == nullptr) {
    return;
  }
  std::vector<ListTable::Row> rows;
  rows.reserve(pair->groups.size());
  for (const profiling::KeyGroup& group : pair->groups) {
    rows.push_back({ratioEntry(group.ratio), pairedRowsEntry(group.rows), {shown(group.name())}});
  }
  groups_->setRows(std::move(rows));
  if (!pair->groups.empty()) {
    groups_->select(0);
    listCurves(*pair, pair->groups.front());
  }
  showHeading(*pair);
  unpaired_->setText(shown(fmt::format("{}", fmt::join(sentencesOnUnpaired(*pair), " "))));
  unpaired_->setToolTip(plainToolTip(unpaired_->text()));
  unpaired_->setVisible(!unpaired_->text().isEmpty());
}

void ComparisonPane::showHeading(const profiling::TablePair& pair) {
  const QString other = state_.sourceName(true);
  if (!pair.hasCounterpart) {
    heading_->setContent(tr("%1 has no such table").arg(other), tr("Tables pair by their names."),
                         {});
  } else if (pair.groups.empty()) {
    heading_->setContent(tr("No row has one counterpart in %1").arg(other),
                         tr("Rows pair by their keys and sizes."), {});
  } else {
    const profiling::KeyGroup& worst = pair.groups.front();
    heading_->setContent(tr("Worst: %1 takes %2 the time")
                             .arg(shown(worst.name()), shown(profiling::ratioText(worst.ratio))),
                         tr("in %1 · %2 in the median of all %3")
                             .arg(other, shown(profiling::ratioText(pair.ratio)),
                                  shown(counted(pair.paired, "paired row"))),
                         {});
  }
}

void ComparisonPane::listCurves(const profiling::TablePair& pair,
                                const profiling::KeyGroup& group) {
  constexpr size_t mostCurves = 5000;
  std::vector<std::pair<int64_t, const profiling::CurvePair*>> curves;
  for (const int64_t curve : group.curves) {
    if (const std::optional<profiling::CurvePair>& paired = pair.curves[curve]) {
      curves.emplace_back(curve, &*paired);
    }
  }
  std::ranges::stable_sort(curves, std::greater(),
                           [](const auto& each) { return each.second->medianRatio; });
  unlisted_->setText(
      tr("Of %1 curves, the %2 with the highest ratios are listed.")
          .arg(shown(grouped(std::ssize(curves))), shown(grouped(int64_t{mostCurves}))));
  unlisted_->setVisible(curves.size() > mostCurves);
  curves.resize(std::min(curves.size(), mostCurves));
  // All curves of the group have its key, so the labels leave that out.
  const std::vector<size_t> keys = keysThatDiffer(state_.table(), group.curves);
  listed_.clear();
  std::vector<ListTable::Row> rows;
  rows.reserve(curves.size());
  for (const auto& [curve, paired] : curves) {
    listed_.push_back(curve);
    rows.push_back({ratioEntry(paired->medianRatio),
                    ratioEntry(paired->leastRatio),
                    ratioEntry(paired->mostRatio),
                    pairedRowsEntry(std::ssize(paired->xs)),
                    {keys.empty() ? curveLabel(state_.table(), curve)
                                  : labelByKeys(state_.table(), curve, keys)}});
  }
  pairs_->setRows(std::move(rows));
  followCurves();
}

void ComparisonPane::chooseGroup(int64_t item) {
  const profiling::TablePair& pair = *state_.tablePair();
  listCurves(pair, pair.groups.at(item));
  state_.chooseCurves(state_.place().table, {typicalCurveOf(pair, pair.groups.at(item))});
}

void ComparisonPane::followCurves() {
  const std::vector<int64_t>& curves = state_.place().curves;
  pairs_->select(curves.size() == 1 ? std::ranges::find(listed_, curves.front()) - listed_.begin()
                                    : -1);
}

}  // namespace batchscope::widgets
