#pragma once

#include <string_view>

#include <QWidget>

#include "widgets/packing/source_rows_view.h"

class QStackedWidget;
class QTabBar;

namespace batchscope::widgets {

class ViewHeading;

/// The tabs under the lanes: rows, text, attention and sequences.
class LowerViews : public QWidget {
  Q_OBJECT

 public:
  explicit LowerViews(PackingState& state, QWidget* parent = nullptr);

  SourceRowsView& rows() const { return *rows_; }

  /// Returns false for a name that no view has. The choice then stays from batch to batch.
  bool choose(std::string_view name);

  void chooseNext();

 private:
  enum Tab : uint8_t { RowsTab, TextTab, AttentionTab, SequencesTab };

  Tab mostTelling() const;
  void showHeading();

  PackingState& state_;
  QTabBar* tabs_;
  ViewHeading* heading_;
  SourceRowsView* rows_;
  QStackedWidget* pages_;
  bool isChosen_ = false;
  bool hadView_ = false;
};

}  // namespace batchscope::widgets
