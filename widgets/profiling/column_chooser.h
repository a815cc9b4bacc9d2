#pragma once

#include <QWidget>

#include "engine/core/settings.h"
#include "engine/formats/text/sheet.h"

class QComboBox;
class QFormLayout;
class QListWidget;

namespace batchscope::widgets {

/// Asks which columns make the curves of a table that has no known layout.
class ColumnChooser : public QWidget {
  Q_OBJECT

 public:
  explicit ColumnChooser(QWidget* parent = nullptr);

  /// Offers the sheet's columns, with a guess preselected.
  void setSheet(const formats::Sheet& sheet);

 Q_SIGNALS:
  /// `settings` has --x, and perhaps --y, --unit and --group.
  void chosen(const batchscope::Settings& settings);

 private:
  Settings choice() const;

  QComboBox* x_;
  QComboBox* y_;
  QComboBox* unit_;
  QListWidget* moreAxes_;
  QListWidget* groups_;
  QFormLayout* form_ = nullptr;
};

}  // namespace batchscope::widgets
