#include "widgets/trtllm/spec_form.h"

#include <algorithm>

#include <QAbstractButton>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollBar>

#include "widgets/common/option_field.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

SpecForm::SpecForm(QWidget* parent)
    : QScrollArea(parent), presets_(new QComboBox), models_(new QComboBox) {
  using namespace trtllm;
  setAccessibleName(tr("Model spec"));
  presets_->setObjectName("preset");
  presets_->setAccessibleName(tr("Preset"));
  presets_->setPlaceholderText(tr("your own"));
  for (const Preset& preset : presetsFor(spec_.model)) {
    presets_->addItem(shown(preset.title));
  }
  models_->setObjectName("model");
  models_->setAccessibleName(shown(modelOption.label));
  models_->setToolTip(helpOf(modelOption));
  models_->setEditable(true);
  models_->setInsertPolicy(QComboBox::NoInsert);
  models_->setCompleter(nullptr);
  for (QComboBox* box : {presets_, models_}) {
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  form->setContentsMargins(5, 8, 5, 0);
  form->setVerticalSpacing(5);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  form->addRow(tr("Preset"), presets_);
  form->addRow(shown(modelOption.label), models_);
  addRows(*form, {&beamOption, &dtypeOption, &kvCacheOption, &specDecodingOption});
  form->addRow(makeSwitches({&gptPluginOption, &mambaPluginOption, &packedOption, &loraOption,
                             &smoothQuantOption, &multipleProfilesOption, &gatherLogitsOption,
                             &fmhaFp32AccOption}));
  addRows(*form, {&tpOption, &ppOption, &cpOption, &maxInputLenOption, &maxOutputLenOption,
                  &inputFileOption});
  setWidget(page);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);

  const auto editModel = [this] { edit(modelOption, models_->currentText().trimmed()); };
  connect(models_, &QComboBox::activated, this, editModel);
  connect(models_->lineEdit(), &QLineEdit::editingFinished, this, editModel);
  connect(presets_, &QComboBox::activated, this,
          [this](int index) { Q_EMIT edited(presetsFor(spec_.model).at(index).spec); });
  showSpec(spec_);
}

void SpecForm::setModels(const std::vector<std::string>& models) {
  models_->clear();
  for (const std::string& model : models) {
    models_->addItem(QString::fromStdString(model));
  }
  showSpec(spec_);
}

void SpecForm::showSpec(const trtllm::ModelSpec& spec) {
  spec_ = spec;
  const Settings settings = settingsOf(spec);
  for (OptionField* field : fields_) {
    field->showValue(settings);
  }
  const QString model = QString::fromStdString(spec.model);
  models_->setCurrentIndex(models_->findText(model));
  models_->setEditText(model);

  const std::vector<trtllm::Preset> presets = trtllm::presetsFor(spec.model);
  const auto preset = std::ranges::find(presets, spec, &trtllm::Preset::spec);
  presets_->setCurrentIndex(preset != presets.end() ? static_cast<int>(preset - presets.begin())
                                                    : -1);
}

QSize SpecForm::minimumSizeHint() const {
  return {isVisible()
              ? widget()->minimumSizeHint().width() + verticalScrollBar()->sizeHint().width()
              : 0,
          0};
}

QWidget* SpecForm::makeEditor(const Option& option) {
  const OptionField* field = fields_.emplace_back(OptionField::create(option, this));
  connect(field, &OptionField::edited, this,
          [this, &option](const QString& text) { edit(option, text); });
  return field->editor();
}

void SpecForm::addRows(QFormLayout& form, const OptionList& options) {
  for (const Option* option : options) {
    QWidget* editor = makeEditor(*option);
    editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form.addRow(shown(option->label), editor);
  }
}

QLayout* SpecForm::makeSwitches(const OptionList& options) {
  auto* grid = new QGridLayout;
  grid->setContentsMargins(0, 6, 0, 6);
  grid->setHorizontalSpacing(10);
  grid->setVerticalSpacing(6);
  int place = 0;
  for (const Option* option : options) {
    auto* box = qobject_cast<QAbstractButton*>(makeEditor(*option));
    box->setText(shown(option->label));
    grid->addWidget(box, place / 2, place % 2);
    ++place;
  }
  return grid;
}

void SpecForm::edit(const Option& option, const QString& text) {
  Settings settings = settingsOf(spec_);
  if (&option == &trtllm::gptPluginOption || &option == &trtllm::mambaPluginOption) {
    settings.unset(trtllm::gptPluginOption);
    settings.unset(trtllm::mambaPluginOption);
  }
  settings.unset(option);
  if (!text.isEmpty()) {
    settings.setText(option, text.toStdString());
  }
  const trtllm::ModelSpec changed = trtllm::specOf(settings);
  const bool differs = changed != spec_;
  showSpec(changed);
  if (differs) {
    Q_EMIT edited(changed);
  }
}

}  // namespace batchscope::widgets
