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

  /// `rows` are rising. `survey` may be null, with no rows.
  void setContent(std::shared_ptr<const profiling::Survey> survey, int64_t table,
                  std::vector<int64_t> rows);

  int64_t sheetRowAt(int row) const { return rows_[itemOfRow(row)]; }

  /// -1 if it is not listed.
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
