#pragma once

#include <vector>

#include <QScrollArea>

#include "engine/core/settings.h"

class QLabel;
class QToolButton;

namespace batchscope::widgets {

class OptionField;

/// A field for each option that has a label, and beside it where its value came from.
class SettingsForm : public QScrollArea {
  Q_OBJECT

 public:
  explicit SettingsForm(QWidget* parent = nullptr);

  void setOptions(const OptionList& options);

  /// The fields of `inapplicable` are greyed out.
  void showValues(const Settings& settings, const OptionList& inapplicable);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 Q_SIGNALS:
  /// An empty text asks for the option to be unset.
  void edited(const batchscope::Option* option, const QString& text);

 private:
  struct Row {
    const Option* option;
    QLabel* label;
    OptionField* field;
    QLabel* source;
    QToolButton* reset;
  };

  Row makeRow(const Option& option, QWidget* page);

  std::vector<Row> rows_;
};

}  // namespace batchscope::widgets
