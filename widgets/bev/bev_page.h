#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

/// Holds all BEV views. The cameras stay in sight beside the map, the side view and the intervals.
class BevPage : public QWidget {
  Q_OBJECT

 public:
  explicit BevPage(BevState& state, QWidget* parent = nullptr);

  /// Sets the text that is shown while there is no result.
  void setPlaceholder(const QString& text) { placeholder_->setText(text); }

  /// Offers to keep or drop the bounds that were dragged to.
  void showTrial(bool isOn) { trial_->setVisible(isOn); }

 Q_SIGNALS:
  void boundsChosen(const Settings& bounds);
  void trialEnded(bool keeps);
  void worstRequested();
  void cureRequested(const Cure& cure);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* makeViews();
  QWidget* makeTrialButtons();
  QWidget* makeMapPane();
  QWidget* makeSidePane();
  QWidget* makeCameraPane();
  void showResult();

  BevState& state_;
  QTabBar* tabs_;
  QWidget* trial_;
  QComboBox* pixelLayer_;
  QCheckBox* lidar_;
  QWidget* cameraPane_ = nullptr;
  QStackedWidget* besideCameras_;
  QStackedWidget* bodies_;
  QLabel* placeholder_;
  QWidget* views_;
};

}  // namespace batchscope::widgets
