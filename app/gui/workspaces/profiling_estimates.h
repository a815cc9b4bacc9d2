#pragma once

#include <QObject>

#include "app/gui/document/cli_command.h"
#include "app/gui/document/document.h"
#include "widgets/profiling/profiling_page.h"

namespace batchscope::gui {

/// Estimates the shape that a flat table is asked about, and those of a file of queries.
class ProfilingEstimates : public QObject {
  Q_OBJECT

 public:
  ProfilingEstimates(Document& document, JobRunner& jobs, widgets::ProfilingState& state,
                     widgets::ProfilingPage& page);

  /// Reads the file of queries again if the settings name another.
  void takeSettings();

  /// Takes up --set, --at or --queries for a table that has just opened.
  void startFromSettings();

  /// Returns the command that asks what the form asks.
  CliCommand command() const;

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  void takeTable();
  void followCurve();
  void completeShape();
  std::vector<profiling::Assignment> shapeToAsk() const;
  void estimate();
  void listShapes();
  void propose();

  Document& document_;
  JobRunner& jobs_;
  widgets::ProfilingState& state_;
  widgets::ProfilingPage& page_;
  std::string listedFile_;
  bool asksFirstListed_ = false;
  bool isTakingTable_ = false;  ///< The curves that come with a table do not change the shape.
  /// Queries from standard input are kept here, since it can be read only once.
  std::optional<profiling::ShapeQueries> piped_;
};

}  // namespace batchscope::gui
