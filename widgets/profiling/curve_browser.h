#pragma once

#include <QWidget>

#include "widgets/profiling/curve_tree_model.h"
#include "widgets/profiling/profiling_state.h"
#include "widgets/profiling/shelf_chooser.h"

class QFormLayout;
class QLabel;
class QLineEdit;
class QTreeView;

namespace batchscope::widgets {

/// Shows the tree of tables and curves, with its filters. What is selected in it is drawn.
class CurveBrowser : public QWidget {
  Q_OBJECT

 public:
  explicit CurveBrowser(ProfilingState& state, QWidget* parent = nullptr);

  void focusFilter();

  ShelfChooser& shelf() const { return *shelf_; }

 private:
  void showSurvey();
  void showKeyChoices();
  void rebuildTree();
  void applyFilter();
  void followState();
  void takeSelection();

  ProfilingState& state_;
  CurveFilter filter_;
  ShelfChooser* shelf_;
  CurveTreeModel* model_;
  QLineEdit* words_;
  QFormLayout* keyChoices_;
  QLabel* tally_;
  QTreeView* tree_;
  bool isSyncing_ = false;
};

}  // namespace batchscope::widgets
