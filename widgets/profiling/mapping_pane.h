#pragma once

#include <QWidget>

#include "widgets/common/details_panel.h"
#include "widgets/common/list_table.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Lists the ops of op_mapping.yaml, and every key that the file has, whether or not it has an
/// effect.
class MappingPane : public QWidget {
  Q_OBJECT

 public:
  explicit MappingPane(ProfilingState& state, QWidget* parent = nullptr);

  /// Selects the first op that has that name, or that uses a table of that name.
  void showEntryAbout(const std::string& name);

 private:
  void showMapping();
  void showKeys(int64_t item);

  ProfilingState& state_;
  ListTable* ops_;
  DetailsPanel* keys_;
  /// The first is null, and stands for the file's own keys.
  std::vector<const profiling::OpEntry*> entries_;
};

}  // namespace batchscope::widgets
