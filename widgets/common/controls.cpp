#include "widgets/common/controls.h"

namespace batchscope::widgets {

QToolButton* toolButton(const QString& objectName, const QString& text, const QString& meaning,
                        const QString& tip) {
  auto* button = new QToolButton;
  button->setObjectName(objectName);
  button->setText(text);
  button->setAccessibleName(meaning);
  button->setToolTip(tip.isEmpty() ? meaning : tip);
  return button;
}

QLineEdit* filterField(const QString& objectName, const QString& meaning, const QString& hint) {
  auto* field = new QLineEdit;
  field->setObjectName(objectName);
  field->setAccessibleName(meaning);
  field->setPlaceholderText(hint);
  field->setClearButtonEnabled(true);
  return field;
}

QComboBox* narrowBox(const QString& objectName, const QString& meaning, int letters) {
  auto* box = new QComboBox;
  box->setObjectName(objectName);
  box->setAccessibleName(meaning);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(letters);
  return box;
}

void startTypingIn(QLineEdit& field) {
  field.setFocus(Qt::ShortcutFocusReason);
  field.selectAll();
}

}  // namespace batchscope::widgets
