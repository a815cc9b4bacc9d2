#pragma once

#include <QWidget>

#include "engine/tensors/slice.h"

class QHBoxLayout;

namespace batchscope::widgets {

/// Chooses which two axes are the rows and the columns, and has a slider for each of the others.
class AxesBar : public QWidget {
  Q_OBJECT

 public:
  explicit AxesBar(QWidget* parent = nullptr);

  /// The choice stays if the shape does. Emits nothing.
  void setShape(const Shape& shape);

  /// Moves the sliders to the slice that holds an element. Emits nothing.
  void showIndex(const std::vector<int64_t>& index);

  const tensors::SliceChoice& choice() const { return choice_; }

 Q_SIGNALS:
  void choiceChanged();

 private:
  void rebuild();
  void addAxisBox(QHBoxLayout& row, const QString& name, int tensors::SliceChoice::* axis);
  void addSlider(QHBoxLayout& row, int axis);
  void chooseAxis(int tensors::SliceChoice::* role, int axis);

  Shape shape_;
  tensors::SliceChoice choice_;
  QWidget* content_ = nullptr;
};

}  // namespace batchscope::widgets
