#pragma once

#include <QWidget>

#include "widgets/bev/side_view.h"

namespace batchscope::widgets {

/// The side view, over each camera's totals.
class SidePane : public QWidget {
  Q_OBJECT

 public:
  explicit SidePane(BevState& state, QWidget* parent = nullptr);

  SideView& view() const { return *view_; }

 private:
  SideView* view_;
};

}  // namespace batchscope::widgets
