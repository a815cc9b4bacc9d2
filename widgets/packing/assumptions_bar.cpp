#include "widgets/packing/assumptions_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

#include "engine/core/options.h"
#include "widgets/common/option_field.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

AssumptionsBar::AssumptionsBar(QWidget* parent)
    : QWidget(parent),
      dialect_(makeBox(intake::dialectOption)),
      labels_(makeBox(options::labels)),
      padId_(OptionField::create(options::padId, this)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(5);
  addControl(intake::dialectOption, dialect_);
  addControl(options::labels, labels_);
  addControl(options::padId, padId_->editor());
  row->addStretch();
  padId_->editor()->setFixedWidth(fontMetrics().horizontalAdvance("00000000"));
  connect(padId_, &OptionField::edited, this,
          [this](const QString& text) { Q_EMIT edited(&options::padId, text); });
}

OptionList AssumptionsBar::options() {
  return {&intake::dialectOption, &options::labels, &options::padId};
}

void AssumptionsBar::addControl(const Option& option, QWidget* control) {
  QLabel* label = mutedLabel(shown(option.label));
  label->setBuddy(control);
  label->setContentsMargins(8, 0, 0, 0);
  control->setObjectName(shown(option.name));
  control->setAccessibleName(shown(option.label));
  control->setToolTip(helpOf(option));
  layout()->addWidget(label);
  layout()->addWidget(control);
}

QComboBox* AssumptionsBar::makeBox(const Option& option) {
  auto* box = new QComboBox;
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);

  connect(box, &QComboBox::activated, this,
          [this, box, &option] { Q_EMIT edited(&option, box->currentData().toString()); });
  return box;
}

void AssumptionsBar::showAssumptions(const packing::CheckSummary& summary,
                                     const Settings& settings) {
  dialect_->clear();
  for (const intake::Dialect* dialect : summary.possibleDialects) {
    dialect_->addItem(shown(dialect->name),
                      dialect == summary.detected ? QString() : shown(dialect->name));
  }
  dialect_->setCurrentText(shown(summary.dialect->name));

  const intake::LabelReading& labels = summary.labels;
  const QString guess =
      tr("%1 (%2)").arg(shown(labels.expectedName()), labels.isStated ? tr("named") : tr("guess"));
  labels_->clear();
  labels_->addItem(settings.has(options::labels) ? tr("guess") : guess, QString());
  for (const std::string_view choice : options::labels.choices) {
    labels_->addItem(shown(choice), shown(choice));
  }
  labels_->setCurrentIndex(labels_->findData(shown(settings.text(options::labels))));
  labels_->setEnabled(labels.kind == intake::LabelReading::Kind::Stored);
  if (!labels_->isEnabled()) {
    labels_->setItemText(labels_->currentIndex(), labels.exist() ? tr("from a mask") : tr("none"));
  }
  labels_->setToolTip(
      plainToolTip(tr("What your loss expects.\nLabels: %1.").arg(shown(summary.labelsText()))));
  padId_->showValue(settings);
}

}  // namespace batchscope::widgets
