#pragma once

#include "widgets/common/list_table.h"
#include "widgets/dataset/dataset_state.h"

namespace batchscope::widgets {

/// Offers the findings of a split as filters on its rows.
class RuleFilterList : public ListTable {
  Q_OBJECT

 public:
  explicit RuleFilterList(DatasetState& state, QWidget* parent = nullptr);

 private:
  void fill();
  void showChoice();

  DatasetState& state_;
  std::vector<uint64_t> marks_;  ///< For each item, these are the marks that it filters by.
};

}  // namespace batchscope::widgets
