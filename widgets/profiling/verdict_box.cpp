#include "widgets/profiling/verdict_box.h"

#include <QEvent>
#include <QLabel>
#include <QVBoxLayout>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

VerdictBox::VerdictBox(const QString& name, QWidget* parent)
    : QWidget(parent),
      value_(plainLabel({})),
      source_(plainLabel({})),
      story_(plainLabel({})),
      warning_(plainLabel({})) {
  value_->setObjectName(name + "-value");
  value_->setFont(scaledFont(font(), 1.7, QFont::DemiBold));
  source_->setObjectName(name + "-source");
  source_->setFont(scaledFont(font(), 1, QFont::DemiBold));
  source_->setMinimumWidth(1);
  story_->setObjectName(name + "-story");
  warning_->setObjectName(name + "-warning");
  for (QLabel* label : {story_, warning_}) {
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
  }
  for (QLabel* label : {value_, story_}) {
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  }

  auto* verdict = new QHBoxLayout;
  verdict->setSpacing(14);
  verdict->addWidget(value_);
  verdict->addWidget(source_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 8, 12, 8);
  column->setSpacing(3);
  column->addLayout(verdict);
  column->addWidget(story_);
  column->addWidget(warning_);
  warning_->hide();
}

void VerdictBox::setContent(const QString& value, const QString& source, bool isSound,
                            const QString& story) {
  value_->setText(value);
  source_->setText(source);
  story_->setText(story);
  isSound_ = isSound;
  applyColours();
}

void VerdictBox::setWarning(const QString& text) {
  warning_->setText(text);
  warning_->setVisible(!text.isEmpty());
}

void VerdictBox::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    QMetaObject::invokeMethod(this, &VerdictBox::applyColours, Qt::QueuedConnection);
  }
  QWidget::changeEvent(event);
}

void VerdictBox::applyColours() {
  source_->setStyleSheet("color: " + (isSound_ ? theme().accent : theme().warningText).name());
  warning_->setStyleSheet("color: " + theme().warningText.name());
}

}  // namespace batchscope::widgets
