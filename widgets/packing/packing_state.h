#pragma once

#include <memory>
#include <optional>
#include <string>

#include <QObject>

#include "engine/packing/batch_view.h"
#include "engine/tokenizer/load.h"
#include "widgets/common/axis_view.h"
#include "widgets/common/selection.h"
#include "widgets/pixels/picture_store.h"

namespace batchscope::widgets {

/// What the packing views show: the result, the visible part of both axes, and the search hits.
class PackingState : public QObject {
  Q_OBJECT

 public:
  explicit PackingState(SelectionModel& selection, QObject* parent = nullptr);

  /// Returns null while there is no result.
  const std::shared_ptr<const packing::BatchView>& view() const { return view_; }

  /// The zoom and the selection follow their tokens into the new result, unless it is null.
  void setView(std::shared_ptr<const packing::BatchView> view,
               tokenizer::SharedTokenizer loaded = nullptr);

  /// Returns null if there is no tokenizer.
  const tokenizer::Tokenizer* tokenizer() const {
    return tokenizer_ ? &tokenizer_->tokenizer : nullptr;
  }

  SelectionModel& selection() const { return selection_; }

  /// Returns the pictures of a batch that is shown as it was dumped.
  PictureStore& pictures() const { return *pictures_; }

  AxisView& slotAxis() { return slotAxis_; }

  AxisView& columnAxis() { return columnAxis_; }

  /// Returns the part of a selection that lies in this result. Another workspace may select what
  /// this result does not have.
  Selection ownPartOf(Selection selection) const;

  /// These return a selection as slots of the lanes, and as tokens of the source rows.
  IndexRange slotsOf(Selection selection) const;
  IndexRange tokensOf(Selection selection) const;

  /// Returns the slot whose prediction to show when `slot` is selected. In a dumped batch it is the
  /// one that is scored against the selected slot's label, since that is where findings point.
  int64_t predictorOf(int64_t slot) const;

  IndexRange slotsInSight() const;

  /// Returns the tensor that has a lane and tints the text, or null if none does.
  const packing::ValueSeries* series() const { return series_; }

  /// Takes an index among the view's series, or any other number for none. The choice holds for
  /// later batches that have a tensor of that name.
  void chooseSeries(int index);

  const HostArray<int64_t>& hits() const { return hits_; }

  void setHits(HostArray<int64_t> slots);

 Q_SIGNALS:
  void viewChanged();
  void seriesChanged();
  void hitsChanged();

 private:
  const packing::ValueSeries* seriesToShow() const;

  SelectionModel& selection_;
  std::shared_ptr<const packing::BatchView> view_;
  tokenizer::SharedTokenizer tokenizer_;
  PictureStore* pictures_ = new PictureStore(this);
  AxisView slotAxis_;
  AxisView columnAxis_;
  HostArray<int64_t> hits_;
  const packing::ValueSeries* series_ = nullptr;  ///< It points into the view.
  std::optional<std::string> chosenSeries_;       ///< An empty name asks for none.
};

}  // namespace batchscope::widgets
