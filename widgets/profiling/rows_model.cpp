#include "widgets/profiling/rows_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/formats/text/sheet_numbers.h"
#include "widgets/common/natural_order.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"

namespace batchscope::widgets {
namespace {

enum OwnColumn : uint8_t { SheetRowColumn, TimeColumn, RemarkColumn, OwnColumnCount };

std::vector<SortedTableModel::Column> ownColumns() {
  return {{QObject::tr("Row")}, {QObject::tr("Time")}, {QObject::tr("Remark"), false}};
}

/// Returns the columns in their order: those that tell curves apart come early, and those that
/// never change come last.
std::vector<size_t> columnsToList(const profiling::Table& table) {
  std::vector<size_t> columns = table.columns;
  if (columns.empty()) {
    columns.resize(table.sheet->columns().size());
    std::iota(columns.begin(), columns.end(), 0);
  } else if (table.kind == profiling::TableKind::Flat) {
    std::stable_partition(columns.begin() + 2, columns.end(), [&table](size_t column) {
      return std::ranges::any_of(table.tellingKeys, [&](size_t key) {
        return table.keyNames[key] == table.sheet->columns()[column];
      });
    });
  }
  return columns;
}

}  // namespace

RowsModel::RowsModel(QObject* parent) : SortedTableModel(ownColumns(), parent) {}

void RowsModel::setContent(std::shared_ptr<const profiling::Survey> survey, int64_t table,
                           std::vector<int64_t> rows) {
  beginResetModel();
  survey_ = std::move(survey);
  rows_ = std::move(rows);
  table_ = rows_.empty() ? nullptr : &survey_->tables[table];
  sortKeys_.clear();
  std::vector<Column> columns = ownColumns();
  if (table_ != nullptr) {
    const formats::Sheet& sheet = *table_->table->sheet;
    const formats::SheetNumbers numbers(sheet, {});
    cellColumns_ = columnsToList(*table_->table);
    for (const size_t column : cellColumns_) {
      columns.push_back({shown(sheet.columns()[column]),
                         numbers.parse(sheet.cell(rows_.front(), column)).has_value()});
    }
  }
  setColumns(std::move(columns));
  setItemCount(std::ssize(rows_));
  endResetModel();
}

int RowsModel::rowOfSheetRow(int64_t sheetRow) const {
  const auto found = std::ranges::lower_bound(rows_, sheetRow);
  return found != rows_.end() && *found == sheetRow ? rowOfItem(found - rows_.begin()) : -1;
}

std::vector<double> RowsModel::sortKeysOf(int column) const {
  std::vector<double> keys;
  if (column < OwnColumnCount) {
    for (const int64_t row : rows_) {
      if (column == RemarkColumn) {
        const profiling::Remark remark = table_->remarkOn(row);
        keys.push_back(remark.text.empty() ? 2 : 0);
        keys.back() -= remark.severity ? 1 + static_cast<int>(*remark.severity) : 0;
      } else {
        keys.push_back(column == TimeColumn ? table_->rows[row].sample.y
                                            : static_cast<double>(row));
      }
    }
    return keys;
  }

  const formats::Sheet& sheet = *table_->table->sheet;
  const formats::SheetNumbers numbers(sheet, {});
  std::vector<std::string_view> cells;
  for (const int64_t row : rows_) {
    cells.push_back(sheet.cell(row, cellColumns_[column - OwnColumnCount]));
    keys.push_back(numbers.parse(cells.back()).value_or(NAN));
  }
  // A few cells that are no numbers go to the end of a column of numbers.
  if (2 * std::ranges::count_if(keys, [](double key) { return std::isnan(key); }) >
      std::ssize(keys)) {
    std::ranges::transform(naturalRanks(cells), keys.begin(),
                           [](int64_t rank) { return static_cast<double>(rank); });
  }
  return keys;
}

double RowsModel::sortKeyOf(int64_t item, int column) const {
  std::vector<double>& keys = sortKeys_[column];
  if (keys.empty()) {
    keys = sortKeysOf(column);
  }
  return keys[item];
}

QString RowsModel::textOf(int64_t item, int column) const {
  const int64_t row = rows_[item];
  const profiling::RowPlace& place = table_->rows[row];
  switch (column) {
    case SheetRowColumn:
      return QString::number(row);
    case TimeColumn:
      return place.isOnCurve() ? shown(profiling::timeText(place.sample.y)) : QString();
    case RemarkColumn:
      return shown(table_->remarkOn(row).text);
    default:
      return shown(table_->table->sheet->cell(row, cellColumns_[column - OwnColumnCount]));
  }
}

QVariant RowsModel::decorationOf(int64_t item, int column) const {
  const std::optional<Severity> severity =
      column == RemarkColumn ? table_->remarkOn(rows_[item]).severity : std::nullopt;
  return severity ? severityIcon(*severity) : QVariant();
}

}  // namespace batchscope::widgets
