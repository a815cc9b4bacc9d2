#include "widgets/dataset/rows_table.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/tables.h"

namespace batchscope::widgets {

/// Its columns are those of scan::RowOrder.
class RowsTable::Model final : public QAbstractTableModel {
 public:
  Model(DatasetState& state, QObject* parent) : QAbstractTableModel(parent), state_(state) {}

  void setRows(SharedPicture picture, ListedRows rows) {
    beginResetModel();
    picture_ = std::move(picture);
    rows_ = std::move(rows);
    endResetModel();
  }

  int64_t rowAt(int line) const { return rows_->at(line); }

  int lineOf(int64_t row) const {
    const int64_t line = rows_ ? std::ranges::find(*rows_, row) - rows_->begin() : 0;
    return line < rowCount({}) ? static_cast<int>(line) : -1;
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() || !rows_ ? 0
                                      : static_cast<int>(std::min(std::ssize(*rows_), mostListed));
  }

  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : lastColumn + 1;
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (role == Qt::TextAlignmentRole) {
      return alignmentOf(index.column());
    }
    if (role == Qt::DisplayRole) {
      return shown(textOf(rowAt(index.row()), static_cast<scan::RowOrder>(index.column())));
    }
    if (role != Qt::DecorationRole || index.column() != lastColumn) {
      return {};
    }
    const std::vector<const Finding*> findings =
        picture_->findingsWith(picture_->profile().marks[rowAt(index.row())]);
    return findings.empty() ? QVariant() : severityIcon(findings.front()->severity);
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal ||
        (role != Qt::DisplayRole && role != Qt::TextAlignmentRole)) {
      return {};
    }
    if (role == Qt::TextAlignmentRole) {
      return alignmentOf(section);
    }
    const QStringList titles{RowsTable::tr("Row"), RowsTable::tr("Tokens"),
                             RowsTable::tr("Trained"), RowsTable::tr("Share"),
                             RowsTable::tr("Findings")};
    const QString arrow = state_.query().isFalling ? " ▾" : " ▴";
    return titles.value(section) + (section == static_cast<int>(state_.query().order) ? arrow : "");
  }

  void sort(int column, Qt::SortOrder order) override {
    scan::RowQuery query = state_.query();
    query.order = static_cast<scan::RowOrder>(std::max(column, 0));
    query.isFalling = order == Qt::DescendingOrder;
    state_.setQuery(query);
  }

 private:
  static constexpr int lastColumn = static_cast<int>(scan::RowOrder::Findings);

  static int alignmentOf(int column) {
    return static_cast<int>((column == lastColumn ? Qt::AlignLeft : Qt::AlignRight) |
                            Qt::AlignVCenter);
  }

  std::string textOf(int64_t row, scan::RowOrder column) const {
    const scan::RowProfile& profile = picture_->profile();
    const bool knowsTrained = picture_->summary->trained && profile.lengths[row] > 0;
    switch (column) {
      case scan::RowOrder::Number:
        return grouped(profile.firstRow + row);
      case scan::RowOrder::Length:
        return grouped(profile.lengths[row]);
      case scan::RowOrder::Trained:
        return knowsTrained ? grouped(profile.trained[row]) : "–";
      case scan::RowOrder::Share:
        return knowsTrained ? percentage(profile.trained[row], profile.lengths[row]) : "–";
      case scan::RowOrder::Findings:
        break;
    }
    std::vector<std::string> rules;
    for (const Finding* finding : picture_->findingsWith(profile.marks[row])) {
      rules.emplace_back(names::lastPart(finding->rule->id));
    }
    return listed(rules);
  }

  DatasetState& state_;
  SharedPicture picture_;
  ListedRows rows_;
};

RowsTable::RowsTable(DatasetState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      model_(new Model(state, this)),
      view_(makeRowTable(*model_, tr("Rows"))) {
  tightColumn(this)->addWidget(view_);
  view_->setObjectName("rows-table");
  // Columns that fit their content would change their widths as one scrolls.
  QHeaderView& header = *view_->horizontalHeader();
  for (int column = 0; column + 1 < header.count(); ++column) {
    header.setSectionResizeMode(column, QHeaderView::Interactive);
    header.resizeSection(
        column, fontMetrics().horizontalAdvance("00,000,000") + 2 * fontMetrics().height());
  }

  const auto open = [this](const QModelIndex& index) {
    Q_EMIT openRequested(model_->rowAt(index.row()));
  };
  connect(view_, &QTableView::clicked, this, open);
  connect(view_, &QTableView::activated, this, open);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& selected) {
            if (!isSelecting_ && !selected.isEmpty()) {
              const QScopedValueRollback guard(isSelecting_, true);
              state_.selectRow(model_->rowAt(selected.first().top()));
            }
          });
  connect(&state.selection(), &SelectionModel::changed, this, [this] { showSelection(true); });
}

void RowsTable::setRows(SharedPicture picture, ListedRows rows, bool keepsPlace) {
  const int top = keepsPlace ? view_->rowAt(0) : 0;
  model_->setRows(std::move(picture), std::move(rows));
  view_->scrollTo(model_->index(std::max(top, 0), 0), QAbstractItemView::PositionAtTop);
  showSelection(false);
}

int64_t RowsTable::count() const {
  return model_->rowCount({});
}

void RowsTable::step(int direction) {
  if (const int lines = model_->rowCount({}); lines > 0) {
    const int line = model_->lineOf(state_.selectedRow().value_or(-1));
    state_.selectRow(
        model_->rowAt((std::max(line, direction > 0 ? -1 : 0) + direction + lines) % lines));
  }
}

void RowsTable::showSelection(bool scrolls) {
  if (isSelecting_) {
    return;
  }
  const QScopedValueRollback guard(isSelecting_, true);
  const std::optional<int64_t> row = state_.selectedRow();
  const QModelIndex index = model_->index(row ? model_->lineOf(*row) : -1, 0);
  view_->setAutoScroll(scrolls);
  view_->selectionModel()->setCurrentIndex(
      index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  view_->setAutoScroll(true);
}

}  // namespace batchscope::widgets
