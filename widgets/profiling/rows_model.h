#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/profiling/curves/survey.h"
#include "widgets/common/sorted_table_model.h"

namespace batchscope::widgets {

/// Rows of a table, with their cells as the file has them.
class RowsModel : public SortedTableModel {
  Q_OBJECT

 public:
  explicit RowsModel(QObject* parent);

  /// `rows` must be in rising order. `survey` may be null if there are no rows.
  void setContent(std::shared_ptr<const profiling::Survey> survey, int64_t table,
                  std::vector<int64_t> rows);

  int64_t sheetRowAt(int row) const { return rows_[itemOfRow(row)]; }

  /// Returns the model's row for a row of the sheet, or -1 if that is not listed.
  int rowOfSheetRow(int64_t sheetRow) const;

 protected:
  double sortKeyOf(int64_t item, int column) const override;
  QString textOf(int64_t item, int column) const override;
  QVariant decorationOf(int64_t item, int column) const override;

 private:
  std::vector<double> sortKeysOf(int column) const;

  std::shared_ptr<const profiling::Survey> survey_;
  const profiling::TableSurvey* table_ = nullptr;
  std::vector<int64_t> rows_;
  std::vector<size_t> cellColumns_;
  mutable std::map<int, std::vector<double>> sortKeys_;
};

}  // namespace batchscope::widgets
