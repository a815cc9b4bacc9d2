#include "widgets/dataset/rule_filter_list.h"

#include <bit>

#include <QHeaderView>
#include <QTableView>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

RuleFilterList::RuleFilterList(DatasetState& state, QWidget* parent)
    : ListTable(tr("Filter the rows"), {{tr("Show"), false}, {tr("Rows")}}, parent), state_(state) {
  view().horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  view().horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  connect(this, &ListTable::chosen, this,
          [this](int64_t item) { state_.showMarked(marks_.at(item)); });
  connect(&state, &DatasetState::pictureChanged, this, &RuleFilterList::fill);
  connect(&state, &DatasetState::queryChanged, this, &RuleFilterList::showChoice);
}

void RuleFilterList::fill() {
  std::vector<Row> rows;
  marks_.clear();
  const auto add = [&](uint64_t marks, const QString& name, int64_t count,
                       std::optional<Severity> icon = {}) {
    rows.push_back({{.text = name, .number = static_cast<double>(rows.size()), .icon = icon},
                    {shown(grouped(count)), static_cast<double>(count)}});
    marks_.push_back(marks);
  };
  if (const SharedPicture& picture = state_.picture()) {
    add(0, tr("All rows"), picture->summary->rows);
    if (std::popcount(picture->faultyMarks) > 1) {
      add(picture->faultyMarks, tr("Faulty ones"), picture->faultyRows);
    }
    for (const auto& [finding, bit] : picture->findings) {
      add(bit,
          shown(names::lastPart(finding.rule->id)) +
              (finding.cause.empty() ? QString() : ": " + shown(finding.cause)),
          finding.rowCount, finding.severity);
    }
  }
  setRows(std::move(rows));
  showChoice();
}

void RuleFilterList::showChoice() {
  select(std::ranges::find(marks_, state_.query().marks) - marks_.begin());
}

}  // namespace batchscope::widgets
