#pragma once

#include <memory>

#include <QWidget>

#include "widgets/common/move.h"
#include "widgets/plan/bins_view.h"

namespace batchscope::widgets {

class Plot;
class ViewHeading;

/// The four strategies' bins, and their efficiency against the capacity.
class PlanPage : public QWidget {
  Q_OBJECT

 public:
  explicit PlanPage(QWidget* parent = nullptr);

  void setPlan(std::shared_ptr<const plan::PlanView> view);

  BinsView& bins() const { return *bins_; }

  /// There must be a plan.
  void perform(Move move);

 Q_SIGNALS:
  void capacityChosen(int64_t capacity);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showCurve();
  size_t pointNear(double capacity) const;
  QString readoutAt(double capacity) const;

  std::shared_ptr<const plan::PlanView> view_;
  ViewHeading* binsHeading_;
  BinsView* bins_;
  ViewHeading* curveHeading_;
  Plot* curve_;
};

}  // namespace batchscope::widgets
