#include "widgets/profiling/comparison_pane.h"

#include <algorithm>

#include <QLabel>
#include <QPushButton>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {
namespace {

QString ratioText(double ratio) {
  return QString::number(ratio, 'f', 2) + "×";
}

}  // namespace

ComparisonPane::ComparisonPane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      pairs_(new ListTable(tr("Curves compared"), {{tr("Median ratio")},
                                                   {tr("Lowest")},
                                                   {tr("Highest")},
                                                   {tr("Points")},
                                                   {tr("Curve"), false}})),
      invitation_(new QWidget) {
  pairs_->setObjectName("curve-pairs");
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
  column->addWidget(heading_);
  column->addWidget(pairs_, 1);
  column->addWidget(invitation_, 1);

  connect(&state, &ProfilingState::tableChanged, this, &ComparisonPane::showPairs);
  connect(&state, &ProfilingState::comparisonChanged, this, &ComparisonPane::showPairs);
  connect(&state, &ProfilingState::curvesChanged, this, &ComparisonPane::followCurves);
  connect(pairs_, &ListTable::chosen, this,
          [this](int64_t item) { state_.chooseCurves(state_.place().table, {listed_.at(item)}); });
}

void ComparisonPane::showPairs() {
  const profiling::TablePair* pair = state_.tablePair();
  heading_->setVisible(pair != nullptr);
  pairs_->setVisible(pair != nullptr);
  invitation_->setVisible(pair == nullptr);
  listed_.clear();
  if (pair == nullptr) {
    pairs_->setRows({});
    return;
  }

  std::vector<ListTable::Row> rows;
  std::vector<double> medians;
  const auto entryOf = [](double ratio) { return ListTable::Entry{ratioText(ratio), ratio}; };
  for (int64_t curve = 0; curve < std::ssize(pair->curves); ++curve) {
    if (const auto& paired = pair->curves[curve]; paired && !paired->xs.empty()) {
      listed_.push_back(curve);
      medians.push_back(paired->medianRatio);
      rows.push_back({entryOf(paired->medianRatio),
                      entryOf(paired->leastRatio),
                      entryOf(paired->mostRatio),
                      {QString::number(paired->xs.size()), static_cast<double>(paired->xs.size())},
                      {curveLabel(state_.table(), curve)}});
    }
  }
  pairs_->setRows(std::move(rows));

  QString subtitle = tr("in the median of %1 of %2")
                         .arg(shown(grouped(std::ssize(medians))),
                              shown(counted(std::ssize(pair->curves), "curve")));
  if (!pair->differences.empty()) {
    subtitle += shown(" · they differ in " + listed(pair->differences));
  }
  const QString other = state_.sourceName(true);
  if (pair->other == nullptr) {
    heading_->setContent(tr("%1 has no such table").arg(other),
                         tr("Tables pair by their name and their x."), {});
  } else if (medians.empty() && pair->ambiguous > 0) {
    subtitle = tr("They differ in %1. Narrow that down with --where.")
                   .arg(shown(listed(pair->differences)));
    heading_->setContent(tr("No curve has just one counterpart"), subtitle, {});
  } else if (medians.empty()) {
    heading_->setContent(tr("%1 has none of these curves").arg(other),
                         tr("Curves pair by their keys, where their ranges overlap."), {});
  } else {
    heading_->setContent(
        tr("%1 takes %2 the time").arg(other, ratioText(profiling::quantileOf(medians, 0.5))),
        subtitle, {});
  }

  followCurves();
}

void ComparisonPane::followCurves() {
  const std::vector<int64_t>& curves = state_.place().curves;
  pairs_->select(curves.size() == 1 ? std::ranges::find(listed_, curves.front()) - listed_.begin()
                                    : -1);
}

}  // namespace batchscope::widgets
