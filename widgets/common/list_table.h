#pragma once

#include <optional>
#include <vector>

#include <QWidget>

#include "engine/report/finding.h"
#include "widgets/common/sorted_table_model.h"

class QTableView;

namespace batchscope::widgets {

/// A sortable table of texts that are all made beforehand, for up to some thousands of rows.
class ListTable : public QWidget {
  Q_OBJECT

 public:
  struct Entry {
    QString text;
    std::optional<double> number;  ///< The entry sorts by this number, or without one by its text.
    std::optional<Severity> icon;
    bool isBold = false;
    bool hasTick = false;  ///< The tick is shown only if there is no icon.
    bool isMuted = false;
  };

  using Row = std::vector<Entry>;

  ListTable(const QString& name, const std::vector<SortedTableModel::Column>& columns,
            QWidget* parent = nullptr);

  /// Replaces the columns, and drops all rows.
  void setColumns(const std::vector<SortedTableModel::Column>& columns);

  void setRows(std::vector<Row> rows);

  /// Selects an item without emitting `chosen`. An item that the table does not have clears the
  /// selection.
  void select(int64_t item);

  QTableView& view() const { return *view_; }

 Q_SIGNALS:
  /// `item` is a place in the rows as they were given.
  void chosen(int64_t item);

 private:
  class Model;

  Model* model_;
  QTableView* view_;
  bool isSelecting_ = false;
};

}  // namespace batchscope::widgets
