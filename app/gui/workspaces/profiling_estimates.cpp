#include "app/gui/workspaces/profiling_estimates.h"

#include <algorithm>

#include "app/gui/shell/file_dialogs.h"
#include "engine/core/error.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/queries/example_query.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/curve_labels.h"
#include "widgets/profiling/profiling_navigator.h"

namespace batchscope::gui {
namespace {

using profiling::Assignment;
using widgets::EstimateState;
using widgets::ListedShapes;

constexpr const char* estimateJob = "profiling estimate";
constexpr const char* shapeFileJob = "profiling shapes";
constexpr const char* proposalJob = "profiling proposals";

/// Returns a shape on a curve, between two of its points.
profiling::SweptShape exampleShapeOn(const profiling::Surface& surface, int64_t number) {
  const profiling::Curve& curve = surface.table().curves[number];
  profiling::SweptShape shape{surface.sweeps().ofCurve[number], curve.sizes};
  shape.sizes.at(surface.table().xAxis()) = exampleSizeOn(curve);
  return shape;
}

/// Returns whether a listed query would pass the filter if it were a curve.
bool passesAsCurve(const widgets::CurveFilter& filter, const ListedShapes& listed, int64_t query) {
  const profiling::ShapeAnswer& answer = listed.answers[query];
  const profiling::Table& table = answer.surface->table();
  std::vector<std::string> key =
      table.curves[answer.surface->sweeps().curveOf(answer.shape.sweep)].key;
  for (const auto& [column, value] : listed.queries.cellsOf(query, table.keyNames)) {
    key[table.keyNamed(column).value_or(0)] = value;
  }
  return filter.passes(table, key);
}

}  // namespace

ProfilingEstimates::ProfilingEstimates(Document& document, JobRunner& jobs,
                                       widgets::ProfilingState& state, widgets::ProfilingPage& page)
    : QObject(&page), document_(document), jobs_(jobs), state_(state), page_(page) {
  using widgets::ProfilingState;
  connect(&state, &ProfilingState::tableChanged, this, &ProfilingEstimates::takeTable);
  connect(&state, &ProfilingState::curvesChanged, this, &ProfilingEstimates::followCurve);
  connect(&state, &ProfilingState::viewChanged, this, &ProfilingEstimates::completeShape);
  connect(&state, &ProfilingState::comparisonChanged, this, &ProfilingEstimates::estimate);
  connect(&state, &ProfilingState::filterChanged, this, &ProfilingEstimates::propose);
  connect(&state.estimates(), &EstimateState::asked, this, &ProfilingEstimates::estimate);
  connect(&page.shapeForm(), &widgets::ShapeForm::fileRequested, this, [this] {
    FileDialogs(page_).askForFile(
        tr("Open Shapes"), tr("Shapes (*.csv *.tsv *.parquet)"), [this](const QString& path) {
          listedFile_.clear();
          asksFirstListed_ = true;
          document_.changeSetting(profiling::queriesOption, {path.toStdString()});
        });
  });
}

void ProfilingEstimates::takeSettings() {
  if (document_.userSettings().text(profiling::queriesOption) != listedFile_) {
    listShapes();
  }
}

void ProfilingEstimates::startFromSettings() {
  const Settings& settings = document_.userSettings();
  if (!state_.surface()) {
    return;
  }
  std::vector<Assignment> given;
  try {
    given = profiling::assignmentsOf(profiling::setOption, settings);
  } catch (const Error& error) {
    Q_EMIT failed(widgets::shown(error.what()));
  }
  if (const std::string at = settings.text(profiling::atOption); !at.empty()) {
    given.emplace_back(state_.table().xName, at.substr(0, at.find(',')));
  }
  asksFirstListed_ = settings.has(profiling::queriesOption);
  if (!given.empty() || asksFirstListed_) {
    showTableThatKnows(state_, given);
    state_.estimates().ask(given);
    state_.setView(widgets::ProfilingView::Query);
  }
}

CliCommand ProfilingEstimates::command() const {
  CliCommand command{.name = "estimate", .without = {&profiling::queriesOption}};
  std::vector<std::string> values;
  for (const auto& [column, value] : shapeToAsk()) {
    values.push_back(fmt::format("{}={}", column, value));
  }
  command.settings.set(profiling::setOption, values);
  if (state_.survey()->tables.size() > 1) {
    command.settings.setText(profiling::tableOption, state_.table().name);
  }
  return command;
}

void ProfilingEstimates::takeTable() {
  isTakingTable_ = true;
  completeShape();
  listShapes();
}

/// Fills in the query from the curve that is chosen in the tree, except for x. Selecting a row
/// leaves the query alone, since that row may be one of those that the answer was made from.
void ProfilingEstimates::followCurve() {
  const widgets::ProfilePlace& place = state_.place();
  if (std::exchange(isTakingTable_, false) || !state_.surface() || place.row ||
      place.curves.empty() || state_.estimates().shape().empty()) {
    return;
  }
  const profiling::SharedSurface surface = state_.surface();
  std::vector<Assignment> fields =
      widgets::fieldsOfShape(*surface, exampleShapeOn(*surface, place.curves.front()));
  const std::vector<size_t> open = widgets::keysThatDiffer(state_.table(), place.curves);
  std::erase_if(fields, [&](const Assignment& field) {
    const std::optional<size_t> key = state_.table().keyNamed(field.first);
    return !key || (state_.table().isAxis(*key) && std::ranges::count(open, *key) > 0);
  });
  state_.estimates().ask(fields);
}

/// Gives the fields that have no value yet those of the curve in focus.
void ProfilingEstimates::completeShape() {
  jobs_.drop(estimateJob);
  if (!state_.showsEstimates()) {
    return;
  }
  EstimateState& estimates = state_.estimates();
  const profiling::SharedSurface surface = state_.surface();
  std::vector<Assignment> fields =
      widgets::fieldsOfShape(*surface, exampleShapeOn(*surface, state_.focusCurve().value_or(0)));
  std::erase_if(fields, [&estimates](const Assignment& field) {
    return estimates.valueOf(field.first).has_value();
  });
  estimates.ask(fields);
}

/// Returns the fields that the form shows. Others may be left from another table.
std::vector<Assignment> ProfilingEstimates::shapeToAsk() const {
  const profiling::SharedSurface surface = state_.surface();
  std::vector<std::string> names;
  for (const size_t key : tellingKeysOf(surface->sweeps())) {
    names.push_back(surface->keyName(key));
  }
  for (const size_t axis : surface->varyingAxes()) {
    names.push_back(surface->axisName(axis));
  }
  std::vector<Assignment> shape;
  shape.reserve(names.size());
  for (const std::string& name : names) {
    shape.emplace_back(name, state_.estimates().valueOf(name).value_or(""));
  }
  if (shape.empty()) {
    shape.push_back(widgets::fieldsOfShape(*surface, surface->points().front().shape).back());
  }
  return shape;
}

void ProfilingEstimates::estimate() {
  jobs_.drop(estimateJob);
  if (!state_.showsEstimates()) {
    return;
  }
  profiling::ViewChoices choices = state_.estimates().choices();
  if (choices.quantity == profiling::MapQuantity::Ratio && state_.tablePair() == nullptr) {
    choices.quantity = profiling::MapQuantity::Time;
  }
  jobs_.submit(
      estimateJob,
      [survey = state_.survey(), comparison = state_.comparison(), surface = state_.surface(),
       pair = state_.tablePair(), shape = shapeToAsk(), choices](const Context& context) {
        return viewShape(context, surface, shape, choices, pair);
      },
      [this](profiling::ShapeView view) { state_.estimates().setView(std::move(view)); },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void ProfilingEstimates::listShapes() {
  jobs_.drop(shapeFileJob);
  jobs_.drop(proposalJob);
  state_.estimates().setListed(nullptr);
  listedFile_ = document_.userSettings().text(profiling::queriesOption);
  if (!state_.surface() || listedFile_.empty()) {
    return;
  }
  jobs_.submit(
      shapeFileJob,
      [profile = state_.survey()->profile, surface = state_.surface(),
       settings = document_.userSettings(),
       piped = listedFile_ == "-" ? piped_ : std::nullopt](const Context& context) {
        const profiling::ShapeQueries queries =
            piped ? *piped : profiling::ShapeQueries(*profile, settings, context.progress);
        return std::make_shared<const ListedShapes>(
            ListedShapes{queries, answerShapes(context, {surface}, queries)});
      },
      [this](const std::shared_ptr<const ListedShapes>& listed) {
        piped_ = listedFile_ == "-" ? listed->queries : piped_;
        state_.estimates().setListed(listed);
        if (std::exchange(asksFirstListed_, false)) {
          state_.estimates().askListed(0);
        }
        propose();
      },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void ProfilingEstimates::propose() {
  constexpr size_t mostProposals = 100;
  if (!state_.estimates().listed()) {
    return;
  }
  jobs_.submit(
      proposalJob,
      [survey = state_.survey(), listed = state_.estimates().listed(), filter = state_.filter(),
       settings = document_.userSettings()](const Context& /*context*/) {
        const std::vector<Assignment> conditions =
            profiling::assignmentsOf(profiling::whereOption, settings);
        const auto isWanted = [&](int64_t query) {
          return meetsConditions(listed->queries, query, conditions) &&
                 (filter.isEmpty() || passesAsCurve(filter, *listed, query));
        };
        return proposeMeasurements(listed->queries, listed->answers, isWanted, mostProposals);
      },
      [this](std::vector<profiling::Proposal> proposals) {
        state_.estimates().setProposals(std::move(proposals));
      },
      [this](const QString& message) { Q_EMIT failed(message); });
}

}  // namespace batchscope::gui
