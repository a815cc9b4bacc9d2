#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

/// Chooses the sample, the level and the layer of the maps.
class ChoiceBar : public QWidget {
  Q_OBJECT

 public:
  explicit ChoiceBar(BevState& state, QWidget* parent = nullptr);

 private:
  void showChoice();

  BevState& state_;
  QSpinBox* sample_;
  QSpinBox* level_;
  QComboBox* layer_;
  QSlider* channel_;
  QLabel* channelNumber_;
  QCheckBox* arrayOrder_;
};

}  // namespace batchscope::widgets
