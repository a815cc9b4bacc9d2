#pragma once

#include <vector>

#include <QAbstractTableModel>
#include <QWidget>

#include "widgets/positions/positions_state.h"

class QLabel;
class QSlider;
class QTableView;

namespace batchscope::widgets {

class PatchPicture;

/// One frame of an image or a video, with the three ids of each patch.
class PatchesModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  using QAbstractTableModel::QAbstractTableModel;

  /// `tokens` are those of the frame. The last line may be short of `width`.
  void setFrame(std::shared_ptr<const positions::PositionsView> view, IndexRange tokens,
                int64_t width);

  IndexRange tokens() const { return tokens_; }

  /// Returns the token of a cell. In a short last line, it may lie past the frame's tokens.
  int64_t tokenAt(const QModelIndex& index) const {
    return tokens_.begin + index.row() * width_ + index.column();
  }

  QModelIndex indexOf(int64_t token) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::shared_ptr<const positions::PositionsView> view_;
  IndexRange tokens_;
  int64_t width_ = 1;
};

/// Shows the current image or video as its grid of patches, over its picture if the batch has that,
/// with a slider for its frames.
class PatchesView : public QWidget {
  Q_OBJECT

 public:
  explicit PatchesView(PositionsState& state, QWidget* parent = nullptr);

 private:
  void refresh();
  void listFrames(int64_t segment);
  /// Returns whether the frame has a picture, which then takes the place of the table.
  bool showPicture(const positions::Segment& segment, int64_t frame);
  void fitCells();
  void chooseFrame(int frame);

  PositionsState& state_;
  PatchesModel* model_;
  QLabel* caption_;
  QLabel* frameLabel_;
  QSlider* slider_;
  QTableView* table_;
  PatchPicture* picture_;
  std::vector<IndexRange> frames_;  ///< These are the tokens of each frame.
  bool following_ = false;
};

}  // namespace batchscope::widgets
