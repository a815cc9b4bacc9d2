#pragma once

#include <optional>

#include <QWidget>

#include "widgets/common/move.h"
#include "widgets/positions/positions_state.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableView;

namespace batchscope::widgets {

class SegmentsModel;
class SpaceView;
class ViewHeading;

/// Holds all views of a batch's position ids, which are linked through their state.
class PositionsPage : public QWidget {
  Q_OBJECT

 public:
  explicit PositionsPage(PositionsState& state, QWidget* parent = nullptr);

  void perform(Move move);

  /// Shows the field for a typed layout only if there is such a layout. The field then takes the
  /// page's focus.
  void showLayout(const std::optional<std::string>& typed);

  /// Sets the text that is shown while there is no result.
  void setPlaceholder(const QString& text);

 Q_SIGNALS:
  void choiceChanged(const batchscope::positions::ViewChoice& choice);
  /// An empty text asks for the example.
  void layoutTyped(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* makeLayoutRow();
  QWidget* makePlaceholder();
  QWidget* makeViews();
  QLayout* makeChoiceRow();
  QWidget* makeSpacePane();
  void showView();
  void followSelection();

  PositionsState& state_;
  QLineEdit* typed_;
  QComboBox* shown_;
  QComboBox* against_;
  ViewHeading* verdict_;
  SpaceView* space_;
  SegmentsModel* segmentsModel_;
  QTableView* segments_;
  QLabel* reason_;
  QWidget* layoutRow_;
  QWidget* placeholder_;
  QWidget* views_;
  bool following_ = false;
};

}  // namespace batchscope::widgets
