#pragma once

#include <QObject>

#include "app/gui/document/cli_command.h"
#include "app/gui/document/document.h"
#include "widgets/profiling/profiling_page.h"

namespace batchscope::gui {

/// Answers what the query form asks, while it is in sight.
class ProfilingQueries : public QObject {
  Q_OBJECT

 public:
  ProfilingQueries(Document& document, JobRunner& jobs, widgets::ProfilingState& state,
                   widgets::ProfilingPage& page);

  /// After the survey or the settings have changed.
  void refresh();

  /// For a profile that has just opened: takes up --at or --queries.
  void startFromSettings();
  /// The one that asks what the form does. Throws Error if that is no query.
  CliCommand command() const;

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  void listQueries();
  void start();
  void ask();
  void askCurve(const Settings& settings);
  void askForFile();

  template <class Work>
  void submit(Work work);

  Document& document_;
  JobRunner& jobs_;
  widgets::ProfilingState& state_;
  widgets::ProfilingPage& page_;
  std::optional<std::vector<profiling::Query>> piped_;  ///< standard input can be read only once
};

}  // namespace batchscope::gui
