#include "widgets/profiling/mapping_pane.h"

#include <algorithm>
#include <numeric>

#include <QTableView>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

using profiling::OpEntry;

std::vector<std::string> tablesOf(const OpEntry& entry) {
  std::vector<std::string> tables;
  for (const std::vector<std::string>& kernels : entry.kernelLists()) {
    tables.insert(tables.end(), kernels.begin(), kernels.end());
  }
  return tables;
}

ListTable::Entry tablesEntry(const OpEntry& entry, const profiling::Profile& profile) {
  if (entry.isBad) {
    return {.text = shown(entry.lackText()), .icon = Severity::Error};
  }
  if (entry.mode == profiling::Mode::Composite && entry.kernelLists().empty()) {
    return {QObject::tr("by a built-in recipe")};
  }
  const bool lacksTable = std::ranges::any_of(
      entry.kernelLists(), [&profile](const auto& kernels) { return !profile.hasAnyOf(kernels); });
  return {.text = shown(listed(tablesOf(entry))),
          .icon = lacksTable ? std::optional(Severity::Warning) : std::nullopt};
}

}  // namespace

MappingPane::MappingPane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      ops_(new ListTable(tr("Ops"),
                         {{tr("Op"), false}, {tr("Mode"), false}, {tr("Tables"), false}})),
      keys_(new DetailsPanel) {
  ops_->setObjectName("ops");
  keys_->setObjectName("mapping-keys");
  keys_->setAccessibleName(tr("Keys"));
  tightColumn(this)->addWidget(splitterOf(Qt::Horizontal, ops_, keys_, {5600, 4400}));
  connect(&state, &ProfilingState::surveyChanged, this, &MappingPane::showMapping);
  connect(ops_, &ListTable::chosen, this, [this](int64_t item) {
    showKeys(item);
    for (const std::string& name :
         item > 0 ? tablesOf(*entries_[item]) : std::vector<std::string>()) {
      if (const std::optional<int64_t> table = state_.survey()->tableNamed(name)) {
        state_.chooseTable(*table);
        return;
      }
    }
  });
}

void MappingPane::showEntryAbout(const std::string& name) {
  const auto found = std::ranges::find_if(entries_, [&name](const OpEntry* entry) {
    return entry != nullptr &&
           (entry->op == name || std::ranges::count(tablesOf(*entry), name) > 0);
  });
  if (found != entries_.end()) {
    ops_->select(found - entries_.begin());
    showKeys(found - entries_.begin());
  }
}

void MappingPane::showMapping() {
  entries_.clear();
  std::vector<ListTable::Row> rows;
  if (state_.survey()) {
    const profiling::Profile& profile = *state_.survey()->profile;
    entries_.push_back(nullptr);
    rows.push_back({{tr("(the database itself)"), -1}, {}, {}});
    for (const auto& [op, entry] : profile.mapping.entries) {
      entries_.push_back(&entry);
      rows.push_back({{shown(op)}, {shown(nameOf(entry.mode))}, tablesEntry(entry, profile)});
    }
    showKeys(0);
  }
  ops_->setRows(std::move(rows));
  ops_->select(0);
}

void MappingPane::showKeys(int64_t item) {
  const OpEntry* entry = entries_.at(item);
  Details details{entry != nullptr ? entry->op : std::string(profiling::mappingFileName)};
  for (const auto& [key, text] :
       entry != nullptr ? entry->keys : state_.survey()->profile->mapping.keys) {
    details.add(key, QString::fromStdString(text).simplified().toStdString());
  }
  keys_->setDetails(std::move(details));
}

}  // namespace batchscope::widgets
