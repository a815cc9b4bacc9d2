#pragma once

#include <functional>
#include <string>
#include <vector>

#include <QWidget>

#include "app/gui/document/cli_command.h"
#include "app/gui/document/document.h"
#include "app/gui/workspaces/vocabulary.h"
#include "engine/check/areas.h"
#include "engine/formats/output_file.h"
#include "widgets/common/details_panel.h"
#include "widgets/common/move.h"

namespace batchscope::gui {

/// The tag of every export job starts with this.
inline constexpr std::string_view exportTag = "export ";

/// How well a workspace suits the document, from worst to best.
enum class Fit : uint8_t {
  NoTab,
  Offered,  ///< It has a tab, since a role or a setting could make it fit.
  Useful,   ///< It has something to show, but is never the first to be shown.
  Fits,     ///< The document has what it is for.
  Leads,    ///< It tells more of the document than the workspaces before it.
};

/// What the Settings and Inputs panels offer for a workspace.
struct Controls {
  OptionList options;
  OptionList inapplicable;  ///< These are greyed out, and left out of a saved settings file.
  std::vector<const intake::Role*> roles;
  QWidget* browser = nullptr;  ///< The Inputs panel shows it in the place of the tensors.
};

/// What a workspace has to say in the panels that all of them share.
struct Outcome {
  QString headline;
  bool wasChecked = false;
  Coverage coverage;
  /// It is set if the workspace's own area was judged, so that having no findings deserves a green
  /// tick.
  bool isVouchedFor = false;
  std::vector<Finding> findings;
  QString whatWasChecked;  ///< It is shown in the place of the findings, if there are none.
  std::vector<Unchecked> unchecked;
  QString problem;  ///< It says why there is no result, or only part of one.
  QString device;   ///< It says where the result was computed, and how long that took.
  int64_t othersWithFindings = 0;  ///< So many batches besides the open one have findings.

  /// Returns the words of the verdict.
  std::string verdict() const;
};

/// Returns the sentence that is shown in the place of the findings if there are none. It says what
/// was judged, and what was not.
QString sentenceOnJudged(const Coverage& coverage);

/// What the user has selected in a workspace.
struct Selected {
  widgets::Details details;
  const Rule* rule = nullptr;  ///< If the selection is an offender of a finding, this is its rule.
  std::string tensor;  ///< It names what that finding is about, since a rule may have several.
};

/// What a workspace can write to a path just now. Each function is null while it cannot.
struct Exports {
  using Writer = std::function<void(const std::string& path)>;

  Writer tensors;
  Writer table;
  Writer figure;
  Writer page;  ///< If it is null, the page is made from the document's check.
};

/// One area's views of the document. It recomputes by itself when the document changes.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  const Area& area() const { return area_; }

  const QString& title() const { return title_; }

  const Vocabulary& vocabulary() const { return vocabulary_; }

  virtual Fit fit() const = 0;

  /// Returns what the panels offer. By default these are all options and roles of the area.
  virtual Controls controls() const { return {.options = area_.options, .roles = area_.roles}; }

  virtual bool hasResult() const = 0;

  /// Returns whether a view is still gliding to where it was sent.
  virtual bool isMoving() const { return false; }

  virtual Outcome outcome() const = 0;
  virtual Selected selected() const = 0;
  virtual Exports exports() = 0;

  /// Returns the call of the CLI that gives what is shown. It needs a result, and may throw Error.
  virtual CliCommand command() const = 0;

  /// Shows the view of that name. Returns false if the workspace has none.
  virtual bool showView(std::string_view /*name*/) { return false; }

  // The functions below do nothing while there is no result.

  virtual void perform(widgets::Move move) = 0;

  virtual void showFinding(const Finding& /*finding*/) {}

  /// Goes to a place that the user has typed. Throws Error if there is no such place.
  virtual void goTo(const std::string& place) = 0;

  void exportTensors(const std::string& path);
  void exportTable(const std::string& path);
  void exportFigure(const std::string& path);
  void exportPage(const Document& document, JobRunner& jobs, const std::string& path);

 Q_SIGNALS:
  void controlsChanged();
  void outcomeChanged();
  void detailsChanged();
  void otherRequested();
  void failed(const QString& message);
  void noted(const QString& message);
  void exported(const QString& message);
  void exportFailed(const QString& message);

 protected:
  Workspace(std::string_view area, QString title, Vocabulary vocabulary, QWidget* parent);

  /// Returns a writer that calls a member of the workspace, or null unless it `isPossible`.
  template <class Own>
  Exports::Writer writerIf(bool isPossible, void (Own::*write)(const std::string&)) {
    return isPossible ? Exports::Writer(std::bind_front(write, qobject_cast<Own*>(this))) : nullptr;
  }

  void submitPage(const Document& document, JobRunner& jobs, const std::string& path,
                  const std::function<std::string(const Context&)>& make);

  /// Has `write` fill a file in a job. The file gets its name only when the job is delivered, so an
  /// export that is cancelled leaves nothing. It refuses to write over an input that is open.
  void submitFile(const Document& document, JobRunner& jobs, const std::string& path,
                  const std::function<void(const Context&, formats::OutputFile&)>& write);

  /// Runs `write` as a job, for an engine call that makes the file itself and heeds a cancel. It
  /// refuses to write over an input that is open.
  void submitExport(const Document& document, JobRunner& jobs, const std::string& path,
                    const std::function<void(const Context&)>& write);

  /// Returns the device and the time of the job that is being delivered, with the time of any
  /// earlier work that it was built on.
  static QString deviceAndTime(const JobRunner& jobs, double earlierMilliseconds = 0);

  /// Returns the outcome for a view of the document's checked batch. If an area has refused the
  /// batch, that is the outcome's problem, and the batch does not pass for clean.
  Outcome outcomeOfCheck(const Document& document, const std::string& headline,
                         const std::vector<Finding>& findings,
                         const std::vector<Unchecked>& unchecked, const QString& device) const;

  /// Returns the outcome while there is no view. What the check has found is still listed.
  Outcome outcomeWithoutView(const Document& document) const;

 private:
  /// The job returns the file that is still to be committed, or null if there is none.
  using ExportJob = std::function<std::shared_ptr<formats::OutputFile>(const Context&)>;

  void submitGuarded(const Document& document, JobRunner& jobs, const std::string& path,
                     const ExportJob& job);

  const Area& area_;
  QString title_;
  Vocabulary vocabulary_;
};

}  // namespace batchscope::gui
