#include "widgets/tensors/values_model.h"

#include <algorithm>
#include <cmath>

#include "widgets/common/colour_scale.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

void ValuesModel::setTable(std::shared_ptr<const tensors::Table> table) {
  beginResetModel();
  table_ = std::move(table);
  turnTo(0, 0);
  endResetModel();
}

void ValuesModel::turnTo(int64_t row, int64_t column) {
  const auto pageAround = [](int64_t index, int64_t length) {
    const int64_t first =
        std::clamp<int64_t>(index - pageLength / 2, 0, std::max<int64_t>(0, length - pageLength));
    return IndexRange{first, std::min(first + pageLength, length)};
  };
  page_ = table_ ? CellRange{pageAround(row, table_->rows()), pageAround(column, table_->columns())}
                 : CellRange();
}

QModelIndex ValuesModel::reach(int64_t row, int64_t column) {
  if (!page_.rows.contains(row) || !page_.columns.contains(column)) {
    beginResetModel();
    turnTo(row, column);
    endResetModel();
  }
  return index(static_cast<int>(row - page_.rows.begin),
               static_cast<int>(column - page_.columns.begin));
}

int ValuesModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(page_.rows.size());
}

int ValuesModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(page_.columns.size());
}

QVariant ValuesModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const int64_t row = page_.rows.begin + index.row();
  const int64_t column = page_.columns.begin + index.column();
  switch (role) {
    case Qt::DisplayRole: {
      // Cut short, a long float would lose its exponent. The tool tip has all its digits.
      const QString exact = shown(table_->textAt(row, column));
      const bool rounds = exact.size() > widestFloat && isFloat(table_->statistics().dtype);
      return rounds ? QString::number(toDouble(table_->at(row, column)), 'g', 7) : exact;
    }
    case Qt::ToolTipRole:
      return shown(table_->textAt(row, column));
    case Qt::TextAlignmentRole:
      return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::BackgroundRole: {
      const double value = toDouble(table_->at(row, column));

      return std::isfinite(value) ? QVariant()
                                  : mixed(ColourScale().colourOf(value), theme().canvas, 0.4);
    }
    default:
      return {};
  }
}

QVariant ValuesModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const IndexRange& range = orientation == Qt::Vertical ? page_.rows : page_.columns;
  return role == Qt::DisplayRole ? QVariant(QString::number(range.begin + section)) : QVariant();
}

}  // namespace batchscope::widgets
