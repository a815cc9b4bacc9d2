#pragma once

#include <memory>

#include "engine/positions/positions_view.h"
#include "widgets/common/sorted_table_model.h"

namespace batchscope::widgets {

class PositionsState;

/// Has one row for each segment.
class SegmentsModel : public SortedTableModel {
  Q_OBJECT

 public:
  explicit SegmentsModel(const PositionsState& state, QObject* parent = nullptr);

  void setView(std::shared_ptr<const positions::PositionsView> view);

 protected:
  double sortKeyOf(int64_t segment, int column) const override;
  QString textOf(int64_t segment, int column) const override;
  QVariant decorationOf(int64_t segment, int column) const override;

 private:
  const PositionsState& state_;
  std::shared_ptr<const positions::PositionsView> view_;
};

}  // namespace batchscope::widgets
