#include "widgets/run/run_stepper.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "widgets/common/controls.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

RunStepper::RunStepper(QWidget* parent) : QWidget(parent), label_(plainLabel({})) {
  label_->setObjectName("open-batch");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, fontMetrics().height() / 2, 2);
  row->setSpacing(3);
  row->addWidget(label_);
  row->addSpacing(4);
  for (const int direction : {-1, 1}) {
    QToolButton* button =
        direction < 0 ? toolButton({}, "‹", tr("Previous dump"), tr("Previous dump (Page Up)"))
                      : toolButton({}, "›", tr("Next dump"), tr("Next dump (Page Down)"));
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, [this, direction] { Q_EMIT stepped(direction); });
    row->addWidget(button);
  }
}

void RunStepper::showFile(const audit::Run* run, const std::string& file) {
  const std::optional<int64_t> index =
      run != nullptr && !file.empty() ? run->indexOf(file) : std::nullopt;
  if (index) {
    label_->setText(fontMetrics().elidedText(shown(run->labelOf(*index)), Qt::ElideLeft,
                                             14 * fontMetrics().height()));
    label_->setToolTip(plainToolTip(shown(file)));
  }
  setVisible(index.has_value());
}

}  // namespace batchscope::widgets
