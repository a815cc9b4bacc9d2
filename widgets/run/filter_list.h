#pragma once

#include "widgets/common/list_table.h"
#include "widgets/run/run_state.h"

namespace batchscope::widgets {

/// Lists the filters of a run, each with its number of files.
class FilterList : public ListTable {
  Q_OBJECT

 public:
  explicit FilterList(RunState& state, QWidget* parent = nullptr);

 private:
  void fill();

  RunState& state_;
  std::shared_ptr<const audit::Run> run_;
  std::vector<audit::RunFilter> filters_;
};

}  // namespace batchscope::widgets
