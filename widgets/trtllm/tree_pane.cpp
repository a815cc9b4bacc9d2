#include "widgets/trtllm/tree_pane.h"

#include <algorithm>

#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

using trtllm::Content;

constexpr int firstBeamColumn = 4;

std::vector<SortedTableModel::Column> columnsFor(const std::vector<int64_t>& beamWidths) {
  std::vector<SortedTableModel::Column> columns{{QObject::tr("Model"), false},
                                                {QObject::tr("Engine"), false},
                                                {QObject::tr("Ranks"), false},
                                                {QObject::tr("Results"), false}};
  for (const int64_t width : beamWidths) {
    columns.push_back({shown(trtllm::beamWidthText(width)), false});
  }
  return columns;
}

ListTable::Entry entryOfResults(const trtllm::ResultsSet& set) {
  const auto hasAny = [&set](Content one, Content other) {
    return std::ranges::any_of(set.contents,
                               [=](Content content) { return content == one || content == other; });
  };
  QStringList words{set.hasTokens() ? QObject::tr("tokens") : QObject::tr("no tokens")};
  if (hasAny(Content::ContextLogits, Content::GenerationLogits)) {
    words << QObject::tr("logits");
  }
  if (hasAny(Content::LogProbs, Content::CumLogProbs)) {
    words << QObject::tr("log p");
  }
  return {.text = words.join(", ") + (set.wasChecked ? "" : QObject::tr(" (unchecked)")),
          .icon = set.worst,
          .hasTick = set.hasTokens() && set.wasChecked};
}

ListTable::Row rowOfPairing(const trtllm::Pairing& pairing,
                            const std::vector<int64_t>& beamWidths) {
  const bool hasEngine = !pairing.enginePath.empty();
  const std::string ownWords = ownWordsOfResults(pairing.spec);
  const std::string ranks =
      hasEngine ? std::string(trtllm::fileNameOf(pairing.enginePath)) : parallelDirOf(pairing.spec);
  ListTable::Row row{
      {shown(pairing.spec.model)},
      {.text = hasEngine ? shown(modelPathOf(pairing.spec))
                         : QObject::tr("%1 (not built)").arg(shown(modelPathOf(pairing.spec))),
       .icon = pairing.engineWorst,
       .hasTick = hasEngine,
       .isMuted = !hasEngine},
      {.text = shown(ranks).remove("-gpu"), .isMuted = !hasEngine},
      {.text = shown(ownWords)}};
  for (const int64_t width : beamWidths) {
    const auto set = pairing.results.find(width);
    row.push_back(set != pairing.results.end() ? entryOfResults(set->second)
                                               : ListTable::Entry{.text = "–", .isMuted = true});
  }
  return row;
}

bool hasAllWords(const ListTable::Row& row, const QStringList& words) {
  return std::ranges::all_of(words, [&row](const QString& word) {
    return std::ranges::any_of(row, [&word](const ListTable::Entry& entry) {
      return entry.text.contains(word, Qt::CaseInsensitive);
    });
  });
}

}  // namespace

TreePane::TreePane(QWidget* parent)
    : QWidget(parent),
      filter_(filterField("tree-filter", tr("Filter the tree"), tr("Filter, by words"))),
      table_(new ListTable(tr("Engines against results"), columnsFor({1}))),
      reason_(placeholderLabel()) {
  filter_->setParent(this);
  table_->setObjectName("pairings");
  reason_->setObjectName("no-pairings");

  QVBoxLayout* column = tightColumn(this);
  column->addWidget(table_);
  column->addWidget(reason_);

  connect(filter_, &QLineEdit::textChanged, this, &TreePane::fillTable);
  connect(table_, &ListTable::chosen, this, &TreePane::choose);
}

void TreePane::showPairings(std::shared_ptr<const trtllm::Pairings> pairings,
                            const QString& reason) {
  pairings_ = std::move(pairings);
  reasonForNone_ = reason;
  if (pairings_ && !pairings_->rows.empty()) {
    table_->setColumns(columnsFor(pairings_->beamWidths));
  }
  fillTable();
}

void TreePane::showSpec(const trtllm::ModelSpec& spec) {
  spec_ = spec;
  const auto found = std::ranges::find_if(
      shownRows_, [&spec](const trtllm::Pairing* row) { return row->answersTo(spec); });
  table_->select(found - shownRows_.begin());
}

void TreePane::fillTable() {
  const QStringList words = filter_->text().split(' ', Qt::SkipEmptyParts);
  std::vector<ListTable::Row> rows;
  shownRows_.clear();
  for (size_t index = 0; pairings_ && index < pairings_->rows.size(); ++index) {
    ListTable::Row row = rowOfPairing(pairings_->rows[index], pairings_->beamWidths);
    if (hasAllWords(row, words)) {
      rows.push_back(std::move(row));
      shownRows_.push_back(&pairings_->rows[index]);
    }
  }
  const bool hasPairings = pairings_ && !pairings_->rows.empty();
  reason_->setText(hasPairings ? tr("No row has all the words of the filter.") : reasonForNone_);
  reason_->setVisible(rows.empty());
  table_->setVisible(!rows.empty());
  table_->setRows(std::move(rows));
  showSpec(spec_);
}

void TreePane::choose(int64_t item) {
  const int column = table_->view().currentIndex().column() - firstBeamColumn;
  Q_EMIT chosen(
      shownRows_.at(item)->choiceAt(column >= 0 ? pairings_->beamWidths.at(column) : spec_.beam));
}

}  // namespace batchscope::widgets
