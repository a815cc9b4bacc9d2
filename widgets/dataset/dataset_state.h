#pragma once

#include <QObject>

#include "engine/scan/row_listing.h"
#include "engine/scan/scan.h"
#include "widgets/common/axis_view.h"
#include "widgets/common/details_panel.h"
#include "widgets/common/move.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// One split of a scan, with all that views need to draw it at once. It is made off the GUI thread.
struct SplitPicture {
  /// A finding that rows offend, and its bit in their marks.
  struct MarkedFinding {
    Finding finding;
    uint64_t bit = 0;
  };

  explicit SplitPicture(scan::SplitScan scanned);

  /// Returns the findings whose bits are set in `marks`, the worst first.
  std::vector<const Finding*> findingsWith(uint64_t marks) const;

  const scan::RowProfile& profile() const { return *scan.profile; }

  scan::SplitScan scan;
  std::shared_ptr<const dataset::Summary> summary;
  scan::RowOverview overview;
  std::vector<MarkedFinding> findings;
  /// This counts all rows that were asked for if the files tell their number, or else those read so
  /// far.
  int64_t rowsToCome = 0;
  int64_t faultyRows = 0;  ///< This counts the rows with an error or a warning.
  uint64_t faultyMarks = 0;
};

using SharedPicture = std::shared_ptr<const SplitPicture>;

/// What the views of a dataset share. Their axis counts the rows from the first that was asked for.
class DatasetState : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  const SharedPicture& picture() const { return picture_; }

  /// With `isSameSplit`, the selection, the zoom and the query stay.
  void setPicture(SharedPicture picture, bool isSameSplit);

  const scan::RowQuery& query() const { return query_; }

  void setQuery(scan::RowQuery query);

  /// Lists the rows with these marks, and drops any choice of lengths or shares. The search and the
  /// order stay.
  void showMarked(uint64_t marks);

  AxisView& axis() { return axis_; }

  const AxisView& axis() const { return axis_; }

  SelectionModel& selection() { return selection_; }

  std::optional<int64_t> selectedRow() const;
  void selectRow(int64_t row);

  Details detailsOf(IndexRange rows) const;

  Details selectedDetails() const { return detailsOf(selection_.current().range); }

  void perform(Move move);

 Q_SIGNALS:
  void pictureChanged();
  void queryChanged();

 private:
  void stepToFinding(int direction);

  SharedPicture picture_;
  scan::RowQuery query_;
  AxisView axis_;
  SelectionModel selection_;
};

}  // namespace batchscope::widgets
