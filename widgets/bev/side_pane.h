#pragma once

#include <QWidget>

#include "widgets/bev/side_view.h"

namespace batchscope::widgets {

/// Shows the side view above a table of each camera's totals.
class SidePane : public QWidget {
  Q_OBJECT

 public:
  explicit SidePane(BevState& state, QWidget* parent = nullptr);

  SideView& view() const { return *view_; }

 private:
  SideView* view_;
};

}  // namespace batchscope::widgets
