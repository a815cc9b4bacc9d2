#include "widgets/tensors/axes_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>

#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

using tensors::SliceChoice;

AxesBar::AxesBar(QWidget* parent) : QWidget(parent) {
  (new QHBoxLayout(this))->setContentsMargins({});
  // A tensor of many axes must not widen the window.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void AxesBar::setShape(const Shape& shape) {
  if (shape != shape_) {
    shape_ = shape;
    choice_ = SliceChoice::initial(shape);
    rebuild();
  }
}

void AxesBar::showIndex(const std::vector<int64_t>& index) {
  choice_.index = index;
  choice_.index = choice_.indexOf(0, 0);
  rebuild();
}

void AxesBar::rebuild() {
  if (content_ != nullptr) {
    // One of the content's own widgets may have asked for this, so it is deleted later.
    content_->hide();
    content_->deleteLater();
  }
  content_ = new QWidget;
  auto* lines = new QVBoxLayout(content_);
  lines->setContentsMargins({});
  auto* row = new QHBoxLayout;
  lines->addLayout(row);
  if (shape_.size() >= 2) {
    addAxisBox(*row, tr("Rows"), &SliceChoice::rowAxis);
    addAxisBox(*row, tr("Columns"), &SliceChoice::columnAxis);
  }
  // The first line has room for one slider, and the others for three.
  int room = 1;
  for (int axis = 0; axis < std::ssize(shape_); ++axis) {
    if (axis == choice_.rowAxis || axis == choice_.columnAxis || shape_[axis] <= 1) {
      continue;
    }
    if (room == 0) {
      row->addStretch();
      row = new QHBoxLayout;
      lines->addLayout(row);
      room = 3;
    }
    addSlider(*row, axis);
    --room;
  }
  row->addStretch();
  layout()->addWidget(content_);
}

void AxesBar::addAxisBox(QHBoxLayout& row, const QString& name, int SliceChoice::* axis) {
  auto* box = new QComboBox;
  box->setObjectName(axis == &SliceChoice::rowAxis ? "row-axis" : "column-axis");
  box->setAccessibleName(tr("Axis of the %1").arg(name.toLower()));
  for (int each = 0; each < std::ssize(shape_); ++each) {
    box->addItem(tr("axis %1 (%2)").arg(each).arg(shape_[each]));
  }
  box->setCurrentIndex(choice_.*axis);
  connect(box, &QComboBox::activated, this, [this, axis](int chosen) { chooseAxis(axis, chosen); });
  row.addWidget(mutedLabel(name));
  row.addWidget(box);
  row.addSpacing(6);
}

void AxesBar::addSlider(QHBoxLayout& row, int axis) {
  const auto last = static_cast<int>(std::min<int64_t>(shape_[axis] - 1, INT32_MAX));
  const auto value = static_cast<int>(std::min<int64_t>(choice_.index[axis], last));
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName(QString("axis-%1").arg(axis));
  slider->setAccessibleName(tr("Index on axis %1").arg(axis));
  slider->setRange(0, last);
  slider->setValue(value);
  slider->setMaximumWidth(12 * fontMetrics().height());
  auto* number = new QSpinBox;
  number->setAccessibleName(slider->accessibleName());
  number->setRange(0, last);
  number->setValue(value);

  connect(number, &QSpinBox::valueChanged, slider, &QSlider::setValue);
  connect(slider, &QSlider::valueChanged, number, &QSpinBox::setValue);
  connect(slider, &QSlider::valueChanged, this, [this, axis](int index) {
    choice_.index[axis] = index;
    Q_EMIT choiceChanged();
  });
  row.addWidget(mutedLabel(tr("Axis %1").arg(axis)));
  row.addWidget(slider, 1);
  row.addWidget(number);
  row.addSpacing(6);
}

/// Choosing the columns' axis for the rows, or the other way round, swaps the two.
void AxesBar::chooseAxis(int SliceChoice::* role, int axis) {
  if (axis == choice_.rowAxis || axis == choice_.columnAxis) {
    if (axis != choice_.*role) {
      std::swap(choice_.rowAxis, choice_.columnAxis);
    }
  } else {
    choice_.*role = axis;
  }
  showIndex(choice_.index);
  Q_EMIT choiceChanged();
}

}  // namespace batchscope::widgets
