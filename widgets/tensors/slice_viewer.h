#pragma once

#include <memory>

#include <QWidget>

#include "widgets/common/details_panel.h"
#include "widgets/tensors/heat_map_view.h"

class QStackedWidget;
class QTableView;

namespace batchscope::widgets {

class RangeBar;
class ValuesModel;
class ViewHeading;

/// One slice, as it is to be shown.
struct ShownSlice {
  std::string name;
  tensors::SliceChoice choice;
  std::shared_ptr<const tensors::Table> table;
  bool isDifference = false;
  std::string side;  ///< "A", "B" or "A − B", when comparing
  /// Both sides, when two tensors of one shape are compared.
  std::shared_ptr<const tensors::Table> a;
  std::shared_ptr<const tensors::Table> b;
};

/// Shows a slice as a heat map with its range bar, or as a table. The two share one selection.
class SliceViewer : public QWidget {
  Q_OBJECT

 public:
  explicit SliceViewer(QWidget* parent = nullptr);

  void setSlice(ShownSlice slice);

  const ShownSlice& slice() const { return slice_; }

  HeatMapView& heatMap() const { return *heatMap_; }

  void showAsTable(bool table);
  void perform(Move move);

  /// Returns the details of the selected cells, which are empty without a selection.
  Details selectionDetails() const;

 private:
  Details cellDetails(int64_t row, int64_t column) const;
  void showHeading();
  void showSelectionInTable();
  void takeSelectionFromTable();
  void copySelection() const;

  ShownSlice slice_;
  ViewHeading* heading_;
  HeatMapView* heatMap_;
  RangeBar* range_;
  ValuesModel* values_;
  QTableView* table_;
  QStackedWidget* pages_;
  bool wantsTable_ = false;
  bool syncing_ = false;
};

}  // namespace batchscope::widgets
