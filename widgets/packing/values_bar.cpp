#include "widgets/packing/values_bar.h"

#include <QHBoxLayout>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/controls.h"
#include "widgets/common/fitted_combo_box.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

ValuesBar::ValuesBar(PackingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      choices_(new FittedComboBox),
      largest_(toolButton("largest", tr("Largest"), tr("Go to the largest value"),
                          tr("Go to any NaN or Inf, else to the value of the largest magnitude. "
                             "Each further click goes to the next (F9)"))) {
  choices_->setObjectName("values");
  choices_->setAccessibleName(tr("Values"));
  choices_->setToolTip(tr("The tensor to draw as a lane, and to tint the text with"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, rightMarginWidth(*this), 0);
  row->setSpacing(4);
  row->addWidget(choices_);
  row->addWidget(largest_);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  hide();

  connect(&state, &PackingState::viewChanged, this, &ValuesBar::listSeries);
  connect(&state, &PackingState::seriesChanged, this, &ValuesBar::showChoice);
  connect(choices_, &QComboBox::activated, &state, &PackingState::chooseSeries);
  connect(largest_, &QToolButton::clicked, this, &ValuesBar::largestRequested);
}

void ValuesBar::listSeries() {
  choices_->clear();
  const bool hasSeries = state_.view() && !state_.view()->series.empty();
  if (hasSeries) {
    for (const packing::ValueSeries& series : state_.view()->series) {
      choices_->addItem(shown(series.name));
    }
    choices_->addItem(tr("no values"));
    showChoice();
  }
  setVisible(hasSeries);
}

void ValuesBar::showChoice() {
  const packing::ValueSeries* series = state_.series();
  choices_->setCurrentIndex(series != nullptr
                                ? static_cast<int>(series - state_.view()->series.data())
                                : choices_->count() - 1);
  largest_->setEnabled(series != nullptr && !series->peaks.empty());
}

}  // namespace batchscope::widgets
