#pragma once

#include <QWidget>

#include "widgets/dataset/dataset_state.h"

class QTableView;

namespace batchscope::widgets {

using ListedRows = std::shared_ptr<const std::vector<int32_t>>;

/// Lists millions of rows. It does not sort or filter them itself: it changes the state's query,
/// and is then given the resulting rows.
class RowsTable : public QWidget {
  Q_OBJECT

 public:
  /// Qt counts the pixels of a table in 32 bits.
  static constexpr int64_t mostListed = 40'000'000;

  explicit RowsTable(DatasetState& state, QWidget* parent = nullptr);

  /// With `keepsPlace`, the table does not scroll, as when a scan has read some more.
  void setRows(SharedPicture picture, ListedRows rows, bool keepsPlace);

  int64_t count() const;

  /// Selects the next or the previous of the listed rows.
  void step(int direction);

  QTableView& view() const { return *view_; }

 Q_SIGNALS:
  void openRequested(int64_t row);

 private:
  class Model;

  void showSelection(bool scrolls);

  DatasetState& state_;
  Model* model_;
  QTableView* view_;
  bool isSelecting_ = false;
};

}  // namespace batchscope::widgets
