#include "app/gui/workspaces/profiling_queries.h"

#include <QRegularExpression>

#include "app/gui/shell/file_dialogs.h"
#include "engine/core/error.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/lookup.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* answerJob = "profiling answer";
constexpr const char* queryFileJob = "profiling queries";

/// Reads a size that the user typed. Commas may part thousands, since the window itself writes
/// 4,096. A text with any other comma is no number.
std::optional<double> typedSize(const QString& text) {
  static const QRegularExpression thousandsMark(R"(,(?=\d{3}(\D|$)))");
  return formats::parseDecimal(text.trimmed().remove(thousandsMark).toStdString());
}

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
  connect(&state, &ProfilingState::rowChanged, this, [this] {
    // A flat table is asked about the curve in focus.
    if (!state_.isDatabase()) {
      ask();
    }
  });
  connect(&page.form(), &widgets::QueryForm::edited, this, &ProfilingQueries::ask);
  connect(&page.form(), &widgets::QueryForm::fileRequested, this, &ProfilingQueries::askForFile);
}

void ProfilingQueries::refresh() {
  listQueries();
  start();
}

void ProfilingQueries::startFromSettings() {
  const Settings& settings = document_.userSettings();
  if (settings.has(state_.isDatabase() ? profiling::queriesOption : profiling::atOption)) {
    page_.form().setSize(widgets::shown(settings.text(profiling::atOption)).section(',', 0, 0));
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
  if (state_.survey() && state_.view() == widgets::ProfilingView::Query && page_.form().isBlank()) {
    page_.form().fillInExample();
  }
  ask();
}

template <class Work>
void ProfilingQueries::submit(Work work) {
  jobs_.submit(
      answerJob, std::move(work),
      [this](profiling::Explanation explanation) { state_.setExplanation(std::move(explanation)); },
      [this](const QString& message) { page_.answer().showProblem(message); });
}

void ProfilingQueries::ask() {
  jobs_.drop(answerJob);
  if (!state_.survey() || state_.view() != widgets::ProfilingView::Query) {
    return;
  }
  const Settings& settings = document_.userSettings();
  if (!state_.isDatabase()) {
    askCurve(settings);
  } else if (page_.form().isBlank()) {
    page_.answer().showProblem(tr("Choose an op."));
  } else {
    submit([profile = state_.survey()->profile, typed = page_.form().query(),
            settings](const Context& context) {
      return explainQuery(context, *profile, typed.parse(), settings);
    });
  }
}

void ProfilingQueries::askCurve(const Settings& settings) {
  const std::optional<int64_t> curve = state_.focusCurve();
  const std::optional<double> x = typedSize(page_.form().size());
  if (!curve || !x) {
    page_.answer().showProblem(curve ? tr("Type a number, or click on the plot.")
                                     : tr("Choose a curve."));
    return;
  }
  submit([survey = state_.survey(), table = &state_.table(), curve = *curve, x = *x,
          settings](const Context& context) {
    return explainPlace(context, *table, table->curves[curve], x, settings);
  });
}

void ProfilingQueries::askForFile() {
  FileDialogs(page_).askForFile(
      tr("Open Queries"), tr("Queries (*.json)"), [this](const QString& path) {
        page_.form().setListed({}, {});
        document_.changeSetting(profiling::queriesOption, {path.toStdString()});
      });
}

CliCommand ProfilingQueries::command() const {
  if (state_.isDatabase()) {
    return {.name = "latency",
            .settings = Settings().setText(profiling::queriesOption, "-"),
            .standardInput = queryFileOf(page_.form().query().parse())};
  }
  CliCommand command{.name = "curves"};
  if (const std::optional<double> x = typedSize(page_.form().size())) {
    command.settings.setText(profiling::atOption, fmt::format("{}", *x));
  }
  return command;
}

}  // namespace batchscope::gui
