#pragma once

#include <vector>

#include <QWidget>

#include "widgets/packing/packing_navigator.h"

class QCheckBox;
class QLabel;

namespace batchscope::widgets {

class AssumptionsBar;
class LowerViews;
class Minimap;
class SearchBar;
class TokenizerOffer;
class ViewHeading;

/// What to search for: consecutive ids, or else a text.
struct SearchQuery {
  std::vector<int64_t> ids;
  std::string text;

  bool empty() const { return ids.empty() && text.empty(); }
};

/// All views of a batch, linked through their state.
class PackingPage : public QWidget {
  Q_OBJECT

 public:
  explicit PackingPage(PackingState& state, QWidget* parent = nullptr);

  void perform(Move move);

  PackingNavigator& navigator() { return navigator_; }

  TokenizerOffer& tokenizerOffer() const { return *offer_; }

  AssumptionsBar& assumptions() const { return *assumptions_; }

  LowerViews& lowerViews() const { return *lower_; }

  /// Shows the controls of the mode. The Pack switch stays even if there is nothing to show, so
  /// that the user can always switch back.
  void showMode(bool packs, const QString& placeholder);

  /// Offers the switch between a shard and its whole batch, if the user has opened one.
  void showShardSwitch(bool isOffered, bool showsWhole);

  /// Takes the result of the search that searchRequested asked for.
  void showHits(HostArray<int64_t> slots);

 Q_SIGNALS:
  /// An empty query calls off the search.
  void searchRequested(const batchscope::widgets::SearchQuery& query);
  void packSwitched(bool packs);
  void wholeSwitched(bool showsWhole);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* makeToolRow();
  void showView();
  QString selectedText() const;
  void followSelection();
  SearchQuery typedQuery() const;
  void startSearch();
  void stepThroughHits(int direction);
  void showSearchStatus();

  PackingState& state_;
  QCheckBox* packSwitch_;
  QCheckBox* wholeSwitch_;
  AssumptionsBar* assumptions_;
  TokenizerOffer* offer_;
  QWidget* costs_;
  QLabel* placeholder_;
  QWidget* views_ = nullptr;
  ViewHeading* lanesHeading_;
  Minimap* minimap_;
  PackedLanesView* lanes_;
  LowerViews* lower_;
  SearchBar* search_;
  PackingNavigator navigator_;
  std::vector<QWidget*> zoomButtons_;
  bool searching_ = false;
  int stepAfterSearch_ = 0;  ///< It keeps the direction of an Enter that came before the hits did.
};

}  // namespace batchscope::widgets
