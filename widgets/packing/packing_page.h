#pragma once

#include <vector>

#include <QWidget>

#include "widgets/packing/packing_navigator.h"

namespace batchscope::widgets {

class Minimap;
class SearchBar;
class ViewHeading;

/// All views of a packed batch, linked through their state.
class PackingPage : public QWidget {
  Q_OBJECT

 public:
  explicit PackingPage(PackingState& state, QWidget* parent = nullptr);

  void perform(Move move);

  PackingNavigator& navigator() { return navigator_; }

  /// The answer to searchRequested.
  void showHits(HostArray<int64_t> slots);

 Q_SIGNALS:
  /// An empty pattern calls off the search.
  void searchRequested(const std::vector<int64_t>& pattern);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLayout* makeToolRow();
  void showView();
  void followSelection();
  void startSearch();
  void stepThroughHits(int direction);
  void showSearchStatus();

  PackingState& state_;
  ViewHeading* lanesHeading_;
  Minimap* minimap_;
  PackedLanesView* lanes_;
  ViewHeading* rowsHeading_;
  SourceRowsView* rows_;
  SearchBar* search_;
  PackingNavigator navigator_;
  bool searching_ = false;
  int stepAfterSearch_ = 0;  ///< Enter may come before the hits do
};

}  // namespace batchscope::widgets
