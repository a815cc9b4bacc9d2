#pragma once

#include <QObject>

#include "app/gui/document/cli_command.h"
#include "app/gui/document/document.h"
#include "widgets/profiling/profiling_page.h"

namespace batchscope::gui {

/// Answers what a database's query form asks, while it is in sight.
class ProfilingQueries : public QObject {
  Q_OBJECT

 public:
  ProfilingQueries(Document& document, JobRunner& jobs, widgets::ProfilingState& state,
                   widgets::ProfilingPage& page);

  /// Lists the queries and asks again. Call it after the survey or the settings have changed.
  void refresh();

  /// Takes up --queries for a database that has just opened.
  void startFromSettings();
  /// Returns the command that asks what the form asks. Throws Error if the form holds no valid
  /// query.
  CliCommand command() const;

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  void listQueries();
  void start();
  void ask();
  void askForFile();

  Document& document_;
  JobRunner& jobs_;
  widgets::ProfilingState& state_;
  widgets::ProfilingPage& page_;

  /// Queries from standard input are kept here, since it can be read only once.
  std::optional<std::vector<profiling::Query>> piped_;
};

}  // namespace batchscope::gui
