#pragma once

#include <QWidget>

#include "engine/core/settings.h"
#include "engine/formats/text/sheet.h"

class QComboBox;
class QFormLayout;
class QListWidget;

namespace batchscope::widgets {

/// For a table of no known layout: which columns make its curves.
class ColumnChooser : public QWidget {
  Q_OBJECT

 public:
  explicit ColumnChooser(QWidget* parent = nullptr);

  /// It starts from a guess.
  void setSheet(const formats::Sheet& sheet);

 Q_SIGNALS:
  /// With --x, and perhaps --y, --unit and --group.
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
