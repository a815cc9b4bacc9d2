#include "widgets/profiling/estimate_pane.h"

#include <QTableView>

#include "engine/profiling/throughput.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/axis_scale.h"

namespace batchscope::widgets {
namespace {

using profiling::ShapeAnswer;

ListTable::Entry timeEntry(double microseconds) {
  return {shown(profiling::timeText(microseconds)), microseconds};
}

QString sourceOfEstimate(const ShapeAnswer& answer) {
  QStringList parts{shown(nameOf(answer.basis()))};
  const profiling::ShapeEstimate& estimate = answer.estimate;
  if (answer.refusal) {
    return (parts << shown(nameOf(answer.refusal->reason))).join(" · ");
  }
  if (estimate.high > estimate.low) {
    parts << QObject::tr("90%: %1").arg(shown(profiling::rangeText(estimate.low, estimate.high)));
  }
  return parts.join(" · ");
}

QString storyOfEstimate(const ShapeAnswer& answer) {
  if (answer.refusal) {
    return shown(answer.story());
  }
  const profiling::Table& table = answer.surface->table();
  const profiling::Throughput throughput(table);
  const double rate =
      throughput.of(table.curves[answer.surface->sweeps().curveOf(answer.shape.sweep)],
                    answer.shape.sizes, answer.estimate.time);
  return shown(answer.story()) +
         (throughput.countsWork()
              ? QObject::tr(" That is %1.").arg(rateText(rate, throughput.unit()))
              : "");
}

}  // namespace

EstimatePane::EstimatePane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      verdict_(new VerdictBox("estimate")),
      rows_(new ListTable(tr("Behind the estimate"), {{tr("Row")}})) {
  rows_->setObjectName("estimate-rows");
  // Where room is short, the story comes first.
  rows_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  QVBoxLayout* column = tightColumn(this);
  column->addWidget(verdict_);
  column->addWidget(rows_, 1);
  column->addStretch();
  connect(&state.estimates(), &EstimateState::viewChanged, this, &EstimatePane::showAnswer);
  connect(rows_, &ListTable::chosen, this, &EstimatePane::follow);
}

void EstimatePane::showAnswer() {
  const std::optional<profiling::ShapeView>& view = state_.estimates().view();
  if (!view) {
    verdict_->setContent("–", {}, true, {});
    rows_->setRows({});
    rows_->hide();
    return;
  }
  const ShapeAnswer& answer = view->answer;
  verdict_->setContent(
      answer.refusal ? tr("No answer") : shown(profiling::timeText(answer.estimate.time)),
      sourceOfEstimate(answer), !answer.refusal, storyOfEstimate(answer));
  if (answer.refusal) {
    listNearest(answer);
  } else {
    listSources(answer);
  }
  rows_->setVisible(!answer.sources.empty() || !answer.nearest.empty());
}

void EstimatePane::listSources(const ShapeAnswer& answer) {
  const profiling::Surface& surface = *answer.surface;
  const std::vector<size_t> axes = surface.varyingAxes();
  std::vector<SortedTableModel::Column> columns{{tr("Row")}, {tr("Weight")}, {tr("Time")}};
  for (const size_t axis : axes) {
    columns.push_back({shown(surface.axisName(axis))});
  }
  columns.push_back({tr("Remark"), false});
  std::vector<ListTable::Row> rows;
  for (const auto& [place, weight] : answer.sources) {
    const auto& [shape, sample, spread] = surface.points()[place];
    ListTable::Row& row = rows.emplace_back(
        ListTable::Row{{QString::number(sample.row), static_cast<double>(sample.row)},
                       {QString::number(100 * weight, 'f', 1) + "%", weight},
                       timeEntry(sample.y)});
    for (const size_t axis : axes) {
      row.push_back({shown(profiling::numberText(shape.sizes.at(axis))), shape.sizes.at(axis)});
    }
    const profiling::Remark remark = state_.tableSurvey().remarkOn(sample.row);
    row.push_back({.text = shown(remark.text), .icon = remark.severity});
  }
  rows_->setColumns(columns);
  rows_->setRows(std::move(rows));
  rows_->view().sortByColumn(1, Qt::DescendingOrder);
}

void EstimatePane::listNearest(const ShapeAnswer& answer) {
  std::vector<ListTable::Row> rows;
  rows.reserve(answer.nearest.size());
  for (const profiling::NearShape& near : answer.nearest) {
    // Only what differs from the query is named, since all else stands in the form.
    std::vector<profiling::Assignment> changes = fieldsOfShape(*answer.surface, near.shape);
    std::erase_if(changes, [this](const profiling::Assignment& field) {
      return profiling::plainSpellingOf(field.second) ==
             profiling::plainSpellingOf(
                 state_.estimates().valueOf(field.first).value_or(field.second));
    });
    rows.push_back({{shown(profiling::assignmentsText(changes)), static_cast<double>(rows.size())},
                    timeEntry(near.estimate.time),
                    {}});
  }
  rows_->setColumns({{tr("Can be answered with"), false}, {tr("Time")}, {"", false}});
  rows_->setRows(std::move(rows));
  rows_->view().sortByColumn(0, Qt::AscendingOrder);
}

void EstimatePane::follow(int64_t item) {
  const std::optional<profiling::ShapeView>& view = state_.estimates().view();
  if (!view) {
    return;
  }
  const ShapeAnswer& answer = view->answer;
  if (answer.refusal) {
    state_.estimates().ask(*answer.surface, answer.nearest.at(item).shape);
  } else {
    state_.selectRow(state_.place().table,
                     answer.surface->points()[answer.sources[item].point].sample.row);
  }
}

}  // namespace batchscope::widgets
