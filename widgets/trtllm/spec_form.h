#pragma once

#include <vector>

#include <QScrollArea>

#include "engine/trtllm/spec.h"

class QComboBox;
class QFormLayout;
class QLayout;

namespace batchscope::widgets {

class OptionField;

/// Has a field for each flag of a model spec, and a list of presets.
class SpecForm : public QScrollArea {
  Q_OBJECT

 public:
  explicit SpecForm(QWidget* parent = nullptr);

  /// Sets the names that the model's field suggests.
  void setModels(const std::vector<std::string>& models);

  /// Fills the form from a spec, and emits nothing.
  void showSpec(const trtllm::ModelSpec& spec);

  QSize minimumSizeHint() const override;

 Q_SIGNALS:
  void edited(const batchscope::trtllm::ModelSpec& spec);

 private:
  QWidget* makeEditor(const Option& option);
  void addRows(QFormLayout& form, const OptionList& options);
  QLayout* makeSwitches(const OptionList& options);
  void edit(const Option& option, const QString& text);

  QComboBox* presets_;
  QComboBox* models_;
  std::vector<OptionField*> fields_;
  trtllm::ModelSpec spec_;
};

}  // namespace batchscope::widgets
