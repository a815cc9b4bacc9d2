#pragma once

#include <string>
#include <vector>

#include <QWidget>

#include "app/gui/document/cli_command.h"
#include "app/gui/document/document.h"
#include "app/gui/workspaces/vocabulary.h"
#include "engine/check/areas.h"
#include "engine/core/finding.h"
#include "widgets/common/details_panel.h"
#include "widgets/common/move.h"

namespace batchscope::gui {

/// How the tag of every export job starts.
inline constexpr std::string_view exportTag = "export ";

/// What a workspace has to say in the panels that all of them share.
struct Outcome {
  QString headline;
  bool wasChecked = false;
  std::vector<Finding> findings;
  QString whatWasChecked;  ///< shown in place of findings, if there are none
  std::vector<Unchecked> unchecked;
  QString problem;  ///< why there is no result, or only part of one
  QString device;   ///< where it was computed, and how long that took
};

/// One area's views of the document. It recomputes by itself when the document changes.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  virtual const Area& area() const = 0;
  virtual QString title() const = 0;
  virtual Vocabulary vocabulary() const = 0;

  /// What the Settings and Inputs panels offer. See controlsChanged.
  virtual OptionList options() const { return area().options; }

  virtual std::vector<const intake::Role*> roles() const { return area().roles; }

  virtual OptionList inapplicableOptions(const Settings& /*settings*/) const { return {}; }

  /// Whether it has a tab. A dump has one for each area, since a role can make it fit.
  virtual bool isOffered(const Document& document) const {
    return document.run() ? document.showsPart() : !document.profile() && !document.tree();
  }

  /// What the Inputs panel shows in the place of the tensors, if anything.
  virtual QWidget* browser() const { return nullptr; }

  /// Whether the document has what this workspace is for.
  virtual bool fits() const = 0;

  /// Whether it tells more of the document than the workspaces before it.
  virtual bool leads() const { return false; }

  virtual bool hasResult() const = 0;

  virtual bool hasTensors() const { return hasResult(); }

  virtual bool hasTable() const { return false; }

  virtual bool hasFigure() const { return false; }

  /// The rule of the finding that the selection is an offender of, if any.
  virtual const Rule* selectedRule() const { return nullptr; }

  /// What that finding is about, where a rule may have several.
  virtual std::string selectedTensor() const { return {}; }

  virtual Outcome outcome() const = 0;
  virtual widgets::Details details() const = 0;
  /// It needs a result, and may throw Error.
  virtual CliCommand command() const = 0;

  /// Whether a view is still gliding to where it was sent.
  virtual bool isMoving() const { return false; }

  // These do nothing without a result.
  virtual void perform(widgets::Move move) = 0;

  virtual void showFinding(const Finding& /*finding*/) {}

  virtual void exportTensors(const std::string& /*path*/) {}

  virtual void exportTable(const std::string& /*path*/) {}

  virtual void exportFigure(const std::string& /*path*/) {}

  /// Returns false if it has no view of that name.
  virtual bool showView(std::string_view /*name*/) { return false; }

  /// Says what goTo takes.
  virtual QString placePrompt() const = 0;

  /// Throws Error if there is no such place.
  virtual void goTo(const std::string& place) = 0;

 Q_SIGNALS:
  void controlsChanged();
  void outcomeChanged();
  void detailsChanged();
  void otherRequested();
  void failed(const QString& message);
  void exported(const QString& message);
  void exportFailed(const QString& message);

 protected:
  /// It refuses to write over a dump that is open.
  void submitExport(const Document& document, JobRunner& jobs, const std::string& path,
                    const std::function<void(const Context&)>& write);

  /// Of the job that is being delivered.
  static QString deviceAndTime(const JobRunner& jobs);
};

}  // namespace batchscope::gui
