#pragma once

#include <memory>
#include <optional>

#include <QWidget>

#include "engine/plan/plan_view.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

QColor colourOf(plan::Strategy strategy);

/// The bins of the four strategies on one scale, each bin a column that is filled from below.
class BinsView : public QWidget {
  Q_OBJECT

 public:
  struct Place {
    plan::Strategy strategy = plan::Strategy::None;
    int64_t bin = 0;
  };

  explicit BinsView(QWidget* parent = nullptr);

  void setPlan(std::shared_ptr<const plan::PlanView> view);

  QRect rectOfBin(Place place) const;

  /// Returns the details of the selected bin, or else those of the whole plan.
  Details details() const;

  /// Moves the selection, or starts one.
  void step(int strategies, int64_t bins);
  void select(std::optional<Place> place);

  QSize minimumSizeHint() const override;

 Q_SIGNALS:
  void selectionChanged();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  QRect stripOf(plan::Strategy strategy) const;
  AxisScale scaleOf(plan::Strategy strategy) const;
  std::optional<Place> placeAt(QPoint point) const;
  Details detailsOf(Place place) const;
  void paintFigures(QPainter& painter, plan::Strategy strategy) const;
  void paintBins(QPainter& painter, plan::Strategy strategy) const;

  std::shared_ptr<const plan::PlanView> view_;
  std::optional<Place> selected_;
};

}  // namespace batchscope::widgets
