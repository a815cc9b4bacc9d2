#pragma once

#include <vector>

#include "widgets/bev/bev_state.h"
#include "widgets/common/sorted_table_model.h"

namespace batchscope::widgets {

/// Lists the places on screen at which a pair differs most.
class DifferencesModel final : public SortedTableModel {
  Q_OBJECT

 public:
  enum Field : uint8_t { Place, Channel, First, Second, Difference };

  DifferencesModel(const BevState& state, QObject* parent);

  bev::Whereabouts whereaboutsOfRow(int row) const;

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 protected:
  double sortKeyOf(int64_t item, int column) const override;
  QString textOf(int64_t item, int column) const override;

  QVariant decorationOf(int64_t /*item*/, int /*column*/) const override { return {}; }

 private:
  struct Row {
    bev::PairElement element;
    QString place;
    std::array<float, 3> values;  ///< the first, the second and their difference
  };

  void take(const BevState& state);

  bev::Pair pair_ = bev::Pair::Output;
  std::vector<Row> rows_;
};

}  // namespace batchscope::widgets
