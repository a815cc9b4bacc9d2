#pragma once

#include <QWidget>

#include "engine/core/settings.h"
#include "engine/packing/check_summary.h"

class QComboBox;

namespace batchscope::widgets {

class OptionField;

/// What the check assumed of a batch, each with a control to change it.
class AssumptionsBar : public QWidget {
  Q_OBJECT

 public:
  explicit AssumptionsBar(QWidget* parent = nullptr);

  /// Returns the options that the bar has a control for.
  static OptionList options();

  void showAssumptions(const packing::CheckSummary& summary, const Settings& settings);

 Q_SIGNALS:
  /// An empty text asks for the option to be unset.
  void edited(const batchscope::Option* option, const QString& text);

 private:
  void addControl(const Option& option, QWidget* control);
  QComboBox* makeBox(const Option& option);

  QComboBox* trainer_;
  QComboBox* task_;
  QComboBox* dialect_;
  QComboBox* labels_;
  OptionField* padId_;
};

}  // namespace batchscope::widgets
