#include "widgets/run/filter_list.h"

#include <algorithm>

#include <QHeaderView>
#include <QTableView>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

FilterList::FilterList(RunState& state, QWidget* parent)
    : ListTable(tr("Filter the run"), {{tr("Show"), false}, {tr("Files")}}, parent), state_(state) {
  view().horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  view().horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  connect(this, &ListTable::chosen, this,
          [this](int64_t item) { state_.setFilter(filters_.at(item)); });
  connect(&state, &RunState::changed, this, [this] {
    if (std::exchange(run_, state_.run()) != state_.run()) {
      fill();
    }
    select(std::ranges::find(filters_, state_.filter()) - filters_.begin());
  });
}

void FilterList::fill() {
  using audit::Verdict;
  using Kind = audit::RunFilter::Kind;
  std::vector<Row> rows;
  filters_.clear();
  const auto add = [&](audit::RunFilter filter, const QString& name, int64_t files,
                       std::optional<Severity> icon = {}) {
    if (files > 0 || filter.kind == Kind::Dumps) {
      rows.push_back({{.text = name, .number = static_cast<double>(rows.size()), .icon = icon},
                      {shown(grouped(files)), static_cast<double>(files)}});
      filters_.push_back(filter);
    }
  };
  if (run_) {
    const Tally& summary = run_->summary;
    add({Kind::Dumps}, tr("All dumps"), run_->dumpCount());
    add({Kind::Faulty}, tr("Faulty ones"),
        run_->countOf(Verdict::Error) + run_->countOf(Verdict::Warning) +
            run_->countOf(Verdict::Unreadable));
    for (const RuleTally& tally : summary.rules()) {
      add({Kind::OfRule, tally.rule}, shown(names::lastPart(tally.rule->id)), tally.files,
          tally.worst);
    }
    for (const Finding& finding : run_->findingsOnSteps) {
      if (const audit::RunFilter filter{Kind::OfRule, finding.rule}; filters_.back() != filter) {
        add(filter, shown(names::lastPart(finding.rule->id)), std::ssize(run_->select(filter)),
            finding.severity);
      }
    }
    add({Kind::Unreadable}, tr("unreadable"), summary.unreadable().files, Severity::Error);
    add({Kind::Skipped}, tr("Skipped files"), summary.skipped().files);
  }
  setRows(std::move(rows));
}

}  // namespace batchscope::widgets
