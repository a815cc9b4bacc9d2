#include "widgets/packing/assumptions_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QVBoxLayout>

#include "engine/core/options.h"
#include "widgets/common/fitted_combo_box.h"
#include "widgets/common/option_field.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

/// Lists an option's choices with the one in use as the current item. Where that was detected,
/// picking it leaves the option unset. `inUse` is empty if nothing was detected.
void showDetectedChoice(QComboBox& box, const Option& option, const Settings& settings,
                        std::string_view inUse, const std::string& because) {
  const bool isGiven = settings.has(option) && !settings.isInferred(option);
  box.clear();
  if (isGiven || inUse.empty()) {
    box.addItem(isGiven ? QObject::tr("detect") : QObject::tr("unknown"), QString());
  }
  for (const std::string_view choice : option.allChoices()) {
    box.addItem(shown(choice), !isGiven && choice == inUse ? QString() : shown(choice));
  }
  box.setCurrentIndex(box.findData(isGiven ? shown(settings.text(option)) : QString()));
  box.setToolTip(
      isGiven || inUse.empty() || because.empty()
          ? helpOf(option)
          : plainToolTip(QObject::tr("Taken for %1, since %2.").arg(shown(inUse), shown(because))));
}

}  // namespace

AssumptionsBar::AssumptionsBar(QWidget* parent)
    : QWidget(parent),
      trainer_(makeBox(intake::trainerOption)),
      task_(makeBox(intake::taskOption)),
      dialect_(makeBox(intake::dialectOption)),
      labels_(makeBox(options::labels)),
      padId_(OptionField::create(options::padId, this)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 0, 0, 0);
  row->setSpacing(5);
  addControl(intake::trainerOption, trainer_);
  addControl(intake::taskOption, task_);
  addControl(intake::dialectOption, dialect_);
  addControl(options::labels, labels_);
  addControl(options::padId, padId_->editor());
  row->addStretch();
  padId_->editor()->setFixedWidth(fontMetrics().horizontalAdvance("0000000"));
  connect(padId_, &OptionField::edited, this,
          [this](const QString& text) { Q_EMIT edited(&options::padId, text); });
}

OptionList AssumptionsBar::options() {
  return {&intake::trainerOption, &intake::taskOption, &intake::dialectOption, &options::labels,
          &options::padId};
}

/// The caption stands above its control, since five of them side by side would not fit a laptop.
void AssumptionsBar::addControl(const Option& option, QWidget* control) {
  QLabel* label = mutedLabel(shown(option.label));
  label->setBuddy(control);
  label->setFont(scaledFont(font(), 0.85));
  label->setIndent(2);
  control->setObjectName(shown(option.name));
  control->setAccessibleName(shown(option.label));
  control->setToolTip(helpOf(option));
  auto* column = new QVBoxLayout;
  column->setSpacing(1);
  column->addWidget(label);
  column->addWidget(control);
  qobject_cast<QBoxLayout*>(layout())->addLayout(column);
}

QComboBox* AssumptionsBar::makeBox(const Option& option) {
  auto* box = new FittedComboBox;
  connect(box, &QComboBox::activated, this,
          [this, box, &option] { Q_EMIT edited(&option, box->currentData().toString()); });
  return box;
}

void AssumptionsBar::showAssumptions(const packing::CheckSummary& summary,
                                     const Settings& settings) {
  showDetectedChoice(*trainer_, intake::trainerOption, settings,
                     summary.trainer != nullptr ? std::string_view(summary.trainer->name) : "",
                     summary.trainerBecause);
  showDetectedChoice(*task_, intake::taskOption, settings,
                     summary.task != intake::Task::Unknown ? nameOf(summary.task) : "",
                     summary.taskBecause);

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
