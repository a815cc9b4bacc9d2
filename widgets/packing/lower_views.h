#pragma once

#include <optional>
#include <string_view>

#include <QWidget>

#include "widgets/packing/source_rows_view.h"

class QStackedWidget;
class QTabBar;

namespace batchscope::widgets {

class RoleTable;
class ViewHeading;

/// The tabs under the lanes: rows, text, attention, sequences, and answers if the batch has any.
class LowerViews : public QWidget {
  Q_OBJECT

 public:
  explicit LowerViews(PackingState& state, QWidget* parent = nullptr);

  SourceRowsView& rows() const { return *rows_; }

  /// Shows the view of that name, and keeps to it from batch to batch. Returns false if no view has
  /// the name.
  bool choose(std::string_view name);

  void chooseNext();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  enum Tab : uint8_t { RowsTab, TextTab, AttentionTab, SequencesTab, AnswersTab };

  QWidget* makeTextPage();
  void showRoles();
  void offerTabs();
  Tab mostTelling() const;
  void showHeading();
  void showTextHeading(QString subtitle);

  PackingState& state_;
  QTabBar* tabs_;
  ViewHeading* heading_;
  SourceRowsView* rows_;
  RoleTable* roles_;
  QStackedWidget* pages_;
  std::optional<int> chosen_;  ///< It is the user's choice, which a batch may not offer.
  bool hadView_ = false;
};

}  // namespace batchscope::widgets
