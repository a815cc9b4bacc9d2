#pragma once

#include <QWidget>

#include "widgets/profiling/profiling_state.h"

class QComboBox;
class QFormLayout;

namespace batchscope::widgets {

/// Browses a folder tree of tables by op, framework and version. It shows only for such a folder.
class ShelfChooser : public QWidget {
  Q_OBJECT

 public:
  explicit ShelfChooser(ProfilingState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  void entryChosen(const std::string& name);

  /// An empty path asks to stop comparing.
  void counterpartChosen(const std::string& path);

 private:
  void showShelf();
  void addFacet(const profiling::ShelfEntry& open, size_t facet);
  void addCounterparts(const profiling::ShelfEntry& open);
  QComboBox* addList(const QString& label);

  ProfilingState& state_;
  QFormLayout* form_;
};

/// Returns the entry to open first among these: one of matrix products if there is any.
const profiling::ShelfEntry& firstEntryToShow(
    const std::vector<const profiling::ShelfEntry*>& entries);

}  // namespace batchscope::widgets
