#pragma once

#include <QWidget>

#include "widgets/profiling/profiling_state.h"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace batchscope::widgets {

/// Asks a flat table about a shape. It has a field for each axis, and a list for each key, that
/// takes more than one value.
class ShapeForm : public QWidget {
  Q_OBJECT

 public:
  explicit ShapeForm(ProfilingState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  void fileRequested();

 private:
  void makeFields();
  void addAxisField(const profiling::Surface& surface, size_t axis);
  void addKeyList(const profiling::Surface& surface, size_t key);
  void addRow(QFormLayout& form, const std::string& name, QWidget* field);
  void chooseKey(size_t key, const std::string& value);
  void showShape();
  void showListed();

  ProfilingState& state_;
  QFormLayout* axes_;
  QFormLayout* keys_;
  QComboBox* listed_;
  std::vector<std::pair<std::string, QLineEdit*>> axisFields_;
  std::vector<std::pair<std::string, QComboBox*>> keyLists_;
};

}  // namespace batchscope::widgets
