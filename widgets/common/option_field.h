#pragma once

#include <QObject>

#include "engine/core/settings.h"

class QWidget;

namespace batchscope::widgets {

/// The editor that an option's declaration calls for.
class OptionField : public QObject {
  Q_OBJECT

 public:
  /// The field, and its editor, belong to `parent`.
  static OptionField* create(const Option& option, QWidget* parent);

  virtual QWidget* editor() const = 0;

  /// Shows the option's value without emitting `edited`.
  virtual void showValue(const Settings& settings) = 0;

 Q_SIGNALS:
  /// An empty text asks for the option to be unset.
  void edited(const QString& text);

 protected:
  using QObject::QObject;
};

/// Returns an option's flag and its help, as a tool tip.
QString helpOf(const Option& option);

}  // namespace batchscope::widgets
