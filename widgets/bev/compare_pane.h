#pragma once

#include <array>

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

class ViewHeading;

/// Shows two results and their difference as linked maps, or as camera panels for gradients.
class ComparePane : public QWidget {
  Q_OBJECT

 public:
  explicit ComparePane(BevState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  void worstRequested();
  void cureRequested(const Cure& cure);

 private:
  QLayout* makeRow();
  QWidget* makeTable();
  void showResult();
  void showVerdict();

  /// Returns the finding about the supplied tensor that is shown, or null.
  const Finding* finding() const;

  BevState& state_;
  QComboBox* pair_;
  QPushButton* worst_;
  QPushButton* cure_;
  QLabel* verdict_;
  std::array<ViewHeading*, 3> headings_{};
  std::array<QStackedWidget*, 3> pictures_{};
};

}  // namespace batchscope::widgets
