#include "app/gui/shell/status_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"

namespace batchscope::gui {

StatusBar::StatusBar(JobRunner& jobs, QWidget* parent)
    : QStatusBar(parent),
      headline_(widgets::plainLabel({})),
      findings_(new QToolButton),
      device_(widgets::mutedLabel({})) {
  setSizeGripEnabled(false);
  setContentsMargins(8, 0, 8, 0);
  headline_->setObjectName("headline");
  device_->setObjectName("device");
  findings_->setObjectName("verdict");
  findings_->setAutoRaise(true);
  findings_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  findings_->setToolTip(tr("Show the findings"));
  connect(findings_, &QToolButton::clicked, this, &StatusBar::findingsRequested);

  // These two are wrapped in a widget, so that the status bar does not show a hidden one again when
  // a passing message ends.
  auto* summary = new QWidget;
  auto* row = new QHBoxLayout(summary);
  row->setContentsMargins({});
  row->addWidget(headline_);
  row->addWidget(findings_);
  addWidget(summary);
  addPermanentWidget(makeProgress(jobs));
  addPermanentWidget(device_);
  showOutcome({});
}

void StatusBar::showOutcome(const Outcome& outcome) {
  headline_->setText(outcome.headline);
  device_->setText(outcome.device);
  findings_->setVisible(outcome.wasChecked);
  findings_->setText(widgets::shown(outcome.verdict()));
  if (const std::optional<Severity> worst = worstOf(outcome.findings)) {
    findings_->setIcon(widgets::severityIcon(*worst));
  } else {
    findings_->setIcon(outcome.isVouchedFor ? widgets::cleanIcon() : widgets::unjudgedIcon());
  }
}

QWidget* StatusBar::makeProgress(JobRunner& jobs) {
  constexpr int steps = 1000;
  QLabel* stage = widgets::mutedLabel({});
  auto* bar = new QProgressBar;
  bar->setRange(0, steps);
  bar->setTextVisible(false);
  bar->setFixedWidth(10 * fontMetrics().height());
  auto* cancel = new QToolButton;
  cancel->setObjectName("cancel");
  cancel->setText(tr("Cancel"));
  cancel->setAutoRaise(true);

  auto* box = new QWidget;
  auto* row = new QHBoxLayout(box);
  row->setContentsMargins({});
  row->addWidget(stage);
  row->addWidget(bar);
  row->addWidget(cancel);
  box->hide();

  // The progress bar appears after a delay, since quick work would only make it flicker.
  progressDelay_.setSingleShot(true);
  progressDelay_.setInterval(150);
  connect(&progressDelay_, &QTimer::timeout, box, &QWidget::show);
  connect(cancel, &QToolButton::clicked, &jobs, &JobRunner::cancelAll);
  connect(&jobs, &JobRunner::progressed, box, [stage, bar](const QString& name, double share) {
    stage->setText(name);
    bar->setValue(static_cast<int>(share * steps));
  });
  connect(&jobs, &JobRunner::busyChanged, box, [this, box, stage, bar](bool busy) {
    stage->setText(tr("Working"));
    bar->reset();
    if (busy) {
      progressDelay_.start();
    } else {
      progressDelay_.stop();
      box->hide();
    }
  });
  return box;
}

}  // namespace batchscope::gui
