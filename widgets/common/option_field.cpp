#include "widgets/common/option_field.h"

#include <algorithm>
#include <limits>

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

class ChoiceField final : public OptionField {
 public:
  ChoiceField(const Option& option, QWidget* parent)
      : OptionField(parent), option_(option), box_(new QComboBox(parent)) {
    if (option.defaultValue.empty()) {
      box_->addItem(shown(option.unsetLabel), QString());
    }
    for (const std::string_view choice : option.allChoices()) {
      box_->addItem(shown(choice), shown(choice));
    }
    connect(box_, &QComboBox::activated, this,
            [this] { Q_EMIT edited(box_->currentData().toString()); });
  }

  QWidget* editor() const override { return box_; }

  void showValue(const Settings& settings) override {
    box_->setCurrentIndex(box_->findData(shown(settings.text(option_))));
  }

 private:
  const Option& option_;
  QComboBox* box_;
};

/// A spin box for sizes and ranks. If the option has no default, one step below its least value
/// stands for "unset".
class CountField final : public OptionField {
 public:
  CountField(const Option& option, QWidget* parent)
      : OptionField(parent), option_(option), box_(new QSpinBox(parent)) {
    const bool optional = option.defaultValue.empty();
    box_->setMinimum(static_cast<int>(option.least) - (optional ? 1 : 0));
    box_->setSpecialValueText(optional ? shown(option.unsetLabel) : QString());
    box_->setKeyboardTracking(false);
    connect(box_, &QSpinBox::valueChanged, this, [this](int value) {
      Q_EMIT edited(value < option_.least ? QString() : QString::number(value));
    });
  }

  QWidget* editor() const override { return box_; }

  void showValue(const Settings& settings) override {
    const QSignalBlocker blocker(box_);
    const auto value = static_cast<int>(settings.integerIfAny(option_).value_or(box_->minimum()));
    const int64_t most =
        option_.below != nullptr ? settings.integer(*option_.below) - 1 : option_.most;
    // The maximum and the value are set only if they change, since setting either wipes out what is
    // being typed.
    if (const int maximum = std::max(static_cast<int>(most), value); maximum != box_->maximum()) {
      box_->setMaximum(maximum);
    }
    if (value != box_->value()) {
      box_->setValue(value);
    }
  }

 private:
  const Option& option_;
  QSpinBox* box_;
};

class SwitchField final : public OptionField {
 public:
  SwitchField(const Option& option, QWidget* parent)
      : OptionField(parent), option_(option), box_(new QCheckBox(parent)) {
    connect(box_, &QCheckBox::clicked, this, [this](bool on) { Q_EMIT edited(on ? "true" : ""); });
  }

  QWidget* editor() const override { return box_; }

  void showValue(const Settings& settings) override { box_->setChecked(settings.isOn(option_)); }

 private:
  const Option& option_;
  QCheckBox* box_;
};

class TextField final : public OptionField {
 public:
  TextField(const Option& option, QWidget* parent)
      : OptionField(parent), option_(option), edit_(new QLineEdit(parent)) {
    edit_->setPlaceholderText(shown(option.unsetLabel));
    connect(edit_, &QLineEdit::editingFinished, this, [this] {
      if (edit_->isModified()) {
        edit_->setModified(false);
        Q_EMIT edited(edit_->text().trimmed());
      }
    });
  }

  QWidget* editor() const override { return edit_; }

  void showValue(const Settings& settings) override {
    if (!edit_->isModified()) {
      edit_->setText(shown(settings.text(option_)));
      if (!edit_->hasFocus()) {
        // A long value is to show its start, and not its end.
        edit_->setCursorPosition(0);
      }
    }
  }

 private:
  const Option& option_;
  QLineEdit* edit_;
};

OptionField* fieldFor(const Option& option, QWidget* parent) {
  if (option.type == OptionType::Switch) {
    return new SwitchField(option, parent);
  }
  if (option.type == OptionType::Choice) {
    return new ChoiceField(option, parent);
  }
  if (option.type == OptionType::Integer && option.least >= 0 &&
      option.most <= std::numeric_limits<int>::max()) {
    return new CountField(option, parent);
  }
  return new TextField(option, parent);
}

}  // namespace

OptionField* OptionField::create(const Option& option, QWidget* parent) {
  OptionField* field = fieldFor(option, parent);
  field->editor()->setObjectName(shown(option.name));
  field->editor()->setAccessibleName(shown(option.label));
  field->editor()->setToolTip(helpOf(option));
  return field;
}

QString helpOf(const Option& option) {
  return plainToolTip(shown(option.flag()) + "\n" + shown(option.help) + ".");
}

}  // namespace batchscope::widgets
