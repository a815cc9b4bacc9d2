#pragma once

#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

class Minimap;
class Plot;
class StripView;
class ViewHeading;

/// Shows the strip of points above a histogram of the intervals' lengths.
class IntervalsPane : public QWidget {
  Q_OBJECT

 public:
  explicit IntervalsPane(BevState& state, QWidget* parent = nullptr);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showResult();
  void showLengths();
  void followFocus();
  double closeSpan() const;

  BevState& state_;
  ViewHeading* heading_;
  StripView* strip_;
  Minimap* minimap_;
  ViewHeading* lengthsHeading_;
  Plot* lengths_;
};

}  // namespace batchscope::widgets
