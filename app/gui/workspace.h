#pragma once

#include <string>
#include <vector>

#include <QWidget>

#include "engine/check/areas.h"
#include "engine/core/finding.h"
#include "widgets/common/details_panel.h"
#include "widgets/common/move.h"

namespace batchscope::gui {

/// What a workspace has to say in the panels that all of them share.
struct Outcome {
  QString headline;
  std::vector<Finding> findings;
  QString whatWasChecked;  ///< shown in place of findings, if there are none
  QString device;          ///< where it was computed, and how long that took
};

/// One area's views of the document. It recomputes by itself when the document changes.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  virtual const Area& area() const = 0;
  virtual QString title() const = 0;
  virtual OptionList inapplicableOptions(const Settings& settings) const = 0;

  virtual bool hasResult() const = 0;
  virtual Outcome outcome() const = 0;
  virtual widgets::Details details() const = 0;

  /// Whether a view is still gliding to where it was sent.
  virtual bool isMoving() const = 0;

  // These do nothing without a result.
  virtual void perform(widgets::Move move) = 0;
  virtual void showFinding(const Finding& finding) = 0;
  virtual void exportTensors(const std::string& path) = 0;

  /// `place` is an index, or FIRST:END. Throws Error if it is neither, or is out of range.
  virtual void goTo(const std::string& place) = 0;

 Q_SIGNALS:
  void outcomeChanged();
  void detailsChanged();
  void failed(const QString& message);
  void exported(const QString& message);
};

}  // namespace batchscope::gui
