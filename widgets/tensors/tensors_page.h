#pragma once

#include <QWidget>

#include "widgets/pixels/pictures_viewer.h"
#include "widgets/tensors/axes_bar.h"
#include "widgets/tensors/slice_viewer.h"
#include "widgets/tensors/tensor_tree_view.h"

class QButtonGroup;
class QLineEdit;

namespace batchscope::widgets {

/// Which of two compared tensors to show.
enum class Side : uint8_t { A, B, Difference };

/// Shows the tree of tensors above the chosen one's values.
class TensorsPage : public QWidget {
  Q_OBJECT

 public:
  explicit TensorsPage(TensorTreeModel& model, QWidget* parent = nullptr);

  TensorTreeView& tree() const { return *tree_; }

  AxesBar& axes() const { return *axes_; }

  SliceViewer& viewer() const { return *viewer_; }

  PicturesViewer& pictures() const { return *pictures_; }

  /// Takes the pictures that the current tensor holds, or null. They show unless the user has asked
  /// for values.
  void offerPictures(std::shared_ptr<const pixels::PixelsSummary> pictures);

  const TensorItem& currentItem() const { return model_.items().at(tree_->currentItem()); }

  /// Returns the side that was asked for, or another one if the current item lacks that.
  Side side() const;

  /// Returns the current item's tensor on that side, or null if the item is not a tensor.
  const Tensor* shownTensor() const;

  /// The next item that is chosen counts as new, whatever its name.
  void startOver() { shownName_.clear(); }

  /// Chooses an item, and clears the filter if that hides it.
  void chooseItem(int item);

  /// Selects an element of the current tensor, once its slice is there.
  void goToElement(int64_t flatIndex);
  void showSlice(ShownSlice slice);
  void perform(Move move);

 Q_SIGNALS:
  /// The item, the side or the slice has changed.
  void sliceWanted();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  QLayout* makeTreeRow();
  QLayout* makeViewerRow();
  void showCurrentItem();
  void showForm(int form);
  QString reasonForNoValues() const;
  void stepToOddItem(int direction);

  TensorTreeModel& model_;
  QLineEdit* filter_;
  TensorTreeView* tree_;
  AxesBar* axes_;
  SliceViewer* viewer_;
  PicturesViewer* pictures_;
  QButtonGroup* sides_;
  QButtonGroup* forms_;
  QWidget* comparing_;
  QList<QWidget*> needDifferences_;
  Side askedSide_ = Side::Difference;
  bool wantsPictures_ = true;
  int formOfValues_ = 0;
  std::string shownName_;
  std::optional<std::vector<int64_t>> pendingIndex_;
};

}  // namespace batchscope::widgets
