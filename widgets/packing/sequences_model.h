#pragma once

#include <memory>
#include <vector>

#include "engine/packing/batch_view.h"
#include "widgets/common/sorted_table_model.h"

namespace batchscope::widgets {

/// An item for each sequence.
class SequencesModel : public SortedTableModel {
  Q_OBJECT

 public:
  explicit SequencesModel(QObject* parent = nullptr);

  void setView(std::shared_ptr<const packing::BatchView> view);

  IndexRange slotsOfRow(int row) const { return view_->spans.slotsOf(spanOf(itemOfRow(row))); }

 protected:
  double sortKeyOf(int64_t sequence, int column) const override;
  QString textOf(int64_t sequence, int column) const override;
  QVariant decorationOf(int64_t sequence, int column) const override;

 private:
  int64_t spanOf(int64_t sequence) const { return view_->figures.spanOfSequence[sequence]; }

  int64_t numberOf(int64_t sequence, int column) const;
  std::vector<const Finding*> findingsIn(int64_t sequence) const;

  std::shared_ptr<const packing::BatchView> view_;
};

}  // namespace batchscope::widgets
