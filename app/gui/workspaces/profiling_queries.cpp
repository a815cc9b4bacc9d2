#include "app/gui/workspaces/profiling_queries.h"

#include "app/gui/shell/file_dialogs.h"
#include "engine/core/error.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/lookup.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* answerJob = "profiling answer";
constexpr const char* queryFileJob = "profiling queries";

}  // namespace

ProfilingQueries::ProfilingQueries(Document& document, JobRunner& jobs,
                                   widgets::ProfilingState& state, widgets::ProfilingPage& page)
    : QObject(&page), document_(document), jobs_(jobs), state_(state), page_(page) {
  using widgets::ProfilingState;
  connect(&state, &ProfilingState::surveyChanged, this, [this] {
    jobs_.drop(answerJob);
    jobs_.drop(queryFileJob);
  });
  connect(&state, &ProfilingState::viewChanged, this, &ProfilingQueries::start);
  connect(&page.form(), &widgets::QueryForm::edited, this, &ProfilingQueries::ask);
  connect(&page.form(), &widgets::QueryForm::fileRequested, this, &ProfilingQueries::askForFile);
}

void ProfilingQueries::refresh() {
  listQueries();
  start();
}

void ProfilingQueries::startFromSettings() {
  if (state_.isDatabase() && document_.userSettings().has(profiling::queriesOption)) {
    state_.setView(widgets::ProfilingView::Query);
  }
}

void ProfilingQueries::listQueries() {
  const Settings& settings = document_.userSettings();
  if (!state_.isDatabase() || !settings.has(profiling::queriesOption)) {
    return;
  }
  jobs_.submit(
      queryFileJob,
      [profile = state_.survey()->profile, settings, piped = piped_](const Context& context) {
        const std::string path = settings.text(profiling::queriesOption);
        const std::vector<profiling::Query> queries =
            path == "-" && piped ? *piped
                                 : profiling::readQueries(path, settings, context.progress);
        return std::pair{queries, lookUp(context, *profile, queries, settings)};
      },
      [this, isPiped = settings.text(profiling::queriesOption) == "-"](const auto& result) {
        if (isPiped) {
          piped_ = result.first;
        }
        page_.form().setListed(result.first, result.second);
      },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void ProfilingQueries::start() {
  if (state_.isDatabase() && state_.view() == widgets::ProfilingView::Query &&
      page_.form().isBlank()) {
    page_.form().fillInExample();
  }
  ask();
}

void ProfilingQueries::ask() {
  jobs_.drop(answerJob);
  if (!state_.isDatabase() || state_.view() != widgets::ProfilingView::Query) {
    return;
  }
  if (page_.form().isBlank()) {
    page_.answer().showProblem(tr("Choose an op."));
    return;
  }
  jobs_.submit(
      answerJob,
      [profile = state_.survey()->profile, typed = page_.form().query(),
       settings = document_.userSettings()](const Context& context) {
        return explainQuery(context, *profile, typed.parse(), settings);
      },
      [this](profiling::Explanation explanation) { state_.setExplanation(std::move(explanation)); },
      [this](const QString& message) { page_.answer().showProblem(message); });
}

void ProfilingQueries::askForFile() {
  FileDialogs(page_).askForFile(
      tr("Open Queries"), tr("Queries (*.json)"), [this](const QString& path) {
        page_.form().setListed({}, {});
        document_.changeSetting(profiling::queriesOption, {path.toStdString()});
      });
}

CliCommand ProfilingQueries::command() const {
  return {.name = "latency",
          .settings = Settings().setText(profiling::queriesOption, "-"),
          .standardInput = queryFileOf(page_.form().query().parse())};
}

}  // namespace batchscope::gui
