#include "widgets/common/settings_form.h"

#include <algorithm>

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

#include "widgets/common/option_field.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

SettingsForm::SettingsForm(QWidget* parent) : QScrollArea(parent) {
  setAccessibleName(tr("Settings"));
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setWidgetResizable(true);
  // Spare height goes to the panel below.
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
}

void SettingsForm::setOptions(const OptionList& options) {
  auto* page = new QWidget;
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins(10, 2, 6, 8);
  grid->setVerticalSpacing(5);
  grid->setHorizontalSpacing(8);
  grid->setColumnStretch(1, 1);
  grid->setColumnMinimumWidth(2, fontMetrics().horizontalAdvance(tr("reset")) + 12);

  rows_.clear();
  int line = 0;
  for (const Option* option : options) {
    if (option->label.empty()) {
      continue;
    }
    const Row& row = rows_.emplace_back(makeRow(*option, page));
    grid->addWidget(row.label, line, 0);
    grid->addWidget(row.field->editor(), line, 1);
    grid->addWidget(row.source, line, 2, Qt::AlignCenter);
    grid->addWidget(row.reset, line++, 2, Qt::AlignCenter);
  }
  if (rows_.empty()) {
    grid->addWidget(mutedLabel(tr("This view has no settings."), page), line++, 0, 1, 3);
  }
  grid->setRowStretch(line, 1);
  setWidget(page);
  updateGeometry();
}

SettingsForm::Row SettingsForm::makeRow(const Option& option, QWidget* page) {
  const Row row{&option, plainLabel(shown(option.label), page), OptionField::create(option, page),
                mutedLabel({}, page), new QToolButton(page)};
  QWidget* editor = row.field->editor();
  editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  editor->setMinimumWidth(fontMetrics().horizontalAdvance("000000000"));
  row.label->setToolTip(helpOf(option));
  row.label->setBuddy(editor);

  const QFont small = scaledFont(font(), 0.85);
  row.source->setFont(small);
  row.reset->setFont(small);
  row.reset->setText(tr("reset"));
  row.reset->setObjectName("reset-" + shown(option.name));
  row.reset->setAutoRaise(true);
  row.reset->setAccessibleName(tr("Reset %1").arg(shown(option.label)));
  row.reset->setToolTip(tr("You set this. Go back to the dump's value, or to the default."));

  connect(row.field, &OptionField::edited, this,
          [this, &option](const QString& text) { Q_EMIT edited(&option, text); });
  connect(row.reset, &QToolButton::clicked, this, [this, &option] { Q_EMIT edited(&option, {}); });
  return row;
}

void SettingsForm::showValues(const Settings& settings, const OptionList& inapplicable) {
  for (const Row& row : rows_) {
    const bool applies = std::ranges::count(inapplicable, row.option) == 0;
    const bool fromDump = settings.isInferred(*row.option);
    const bool fromTokenizer = fromDump && !settings.isFrom(*row.option, Source::Dump);
    row.source->setText(fromTokenizer ? tr("model") : tr("dump"));
    row.source->setToolTip(
        fromTokenizer ? tr("This value is the model's, or from the files beside the tokenizer.")
                      : tr("This value is stored in the dump."));
    row.field->showValue(settings);
    row.field->editor()->setEnabled(applies);
    row.label->setEnabled(applies);
    row.source->setVisible(applies && fromDump);
    row.reset->setVisible(applies && settings.has(*row.option) && !fromDump);
  }
}

QSize SettingsForm::sizeHint() const {
  return widget() != nullptr ? widget()->sizeHint() : QScrollArea::sizeHint();
}

QSize SettingsForm::minimumSizeHint() const {
  const QSize whole = sizeHint();
  return {whole.width(), std::min(whole.height(), 22 * fontMetrics().height())};
}

}  // namespace batchscope::widgets
