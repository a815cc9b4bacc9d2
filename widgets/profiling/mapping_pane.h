#pragma once

#include <QWidget>

#include "widgets/common/details_panel.h"
#include "widgets/common/list_table.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// The ops of op_mapping.yaml, and every key that it has, with or without an effect.
class MappingPane : public QWidget {
  Q_OBJECT

 public:
  explicit MappingPane(ProfilingState& state, QWidget* parent = nullptr);

  /// The op of that name, or else the first that names that table.
  void showEntryAbout(const std::string& name);

 private:
  void showMapping();
  void showKeys(int64_t item);

  ProfilingState& state_;
  ListTable* ops_;
  DetailsPanel* keys_;
  std::vector<const profiling::OpEntry*> entries_;  ///< the first is null, for the file's own keys
};

}  // namespace batchscope::widgets
