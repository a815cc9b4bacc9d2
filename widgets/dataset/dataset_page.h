#pragma once

#include "widgets/common/search_bar.h"
#include "widgets/dataset/rows_plot.h"
#include "widgets/dataset/rows_table.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace batchscope::widgets {

class ViewHeading;

/// Puts the views of a dataset together.
class DatasetPage : public QWidget {
  Q_OBJECT

 public:
  explicit DatasetPage(DatasetState& state, QWidget* parent = nullptr);

  RowsPlot& plot() const { return *plot_; }

  RowsTable& table() const { return *table_; }

  SearchBar& search() const { return *search_; }

  void showSplits(const std::vector<SharedPicture>& splits, int current);

  /// `status` says how far a scan is, or why it has stopped. It is empty after a complete scan.
  void showStatus(const QString& status, bool isScanning);

  void showRows(SharedPicture picture, ListedRows rows, bool keepsPlace);

 Q_SIGNALS:
  void splitChosen(int index);
  void stopRequested();

 private:
  DatasetState& state_;
  ViewHeading* heading_;
  QComboBox* splits_;
  QToolButton* stop_;
  RowsPlot* plot_;
  QLabel* listed_;
  SearchBar* search_;
  RowsTable* table_;
};

}  // namespace batchscope::widgets
