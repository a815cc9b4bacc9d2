#include "engine/profiling/estimates/estimation.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/table_building.h"

namespace batchscope::profiling {
namespace {

std::string columnsText(const Surface& surface) {
  std::vector<std::string> axes;
  std::vector<std::string> keys;
  axes.reserve(surface.axisCount());
  for (size_t axis = 0; axis < surface.axisCount(); ++axis) {
    axes.push_back(surface.axisName(axis));
  }
  for (const size_t key : tellingKeysOf(surface.sweeps())) {
    keys.push_back(surface.keyName(key));
  }
  return fmt::format("The axes of {} are {}{}.", surface.table().name, listed(axes),
                     keys.empty() ? "" : "; its keys are " + listed(keys));
}

/// Throws Error if --set names a column that is no axis or key of any table. A mistyped name would
/// otherwise be ignored in silence.
void requireColumnsOfSet(const std::vector<SharedSurface>& surfaces, const Settings& settings) {
  for (const Assignment& given : assignmentsOf(setOption, settings)) {
    const std::string name = lowerCase(given.first);
    const auto knowsIt = [&name](const SharedSurface& surface) {
      const Table& table = surface->table();
      return name == "x" || name == lowerCase(table.xName) || table.keyNamed(name);
    };
    if (std::ranges::none_of(surfaces, knowsIt)) {
      const Table& first = surfaces.front()->table();
      const bool isColumn = first.layout == Layout::Tidy && first.sheet->columnNamed(name);
      fail("has no axis or key {}, which --set names. {}{}", given.first,
           columnsText(*surfaces.front()),
           isColumn ? " Add the column to --x as an axis, or to --group as a key." : "");
    }
  }
}

/// Throws Error if every query is itself at fault, since the command is then wrong, and not one
/// row.
void requireSoundQueries(const ShapeQueries& queries, const std::vector<ShapeAnswer>& answers) {
  if (!std::ranges::all_of(answers, [](const ShapeAnswer& answer) {
        return answer.refusal && answer.refusal->isOfQuery();
      })) {
    return;
  }
  const Refusal& refusal = *answers.front().refusal;
  std::string advice;
  if (refusal.reason != Refusal::Reason::BadQuery) {
    advice = fmt::format(" {} --set {}=VALUE. {}",
                         queries.source().empty() ? "Add" : "Add such a column, or", refusal.column,
                         columnsText(*answers.front().surface));
  }
  if (queries.source().empty()) {
    throw Error(refusal.message + advice);
  }
  throw Error(queries.source(), refusal.message + advice);
}

/// Returns a note if an answer rests on the median of launches that differ in some column.
std::optional<std::string> noteOnMixedLaunches(const Surface& surface,
                                               const std::vector<ShapeAnswer>& answers) {
  const Table& table = surface.table();
  std::set<int64_t> used;
  for (const ShapeAnswer& answer : answers) {
    for (int64_t place = 0; answer.surface.get() == &surface && place < answer.sources.size();
         ++place) {
      used.insert(surface.points()[answer.sources[place].point].sample.row);
    }
  }
  for (const size_t column : table.pooledColumns) {
    for (const Curve& curve : table.curves) {
      for (const Duplicate& launch : curve.set.duplicates) {
        const int64_t row = curve.set.points[launch.place].row;
        const std::string_view own = table.sheet->cell(launch.sample.row, column);
        if (used.contains(row) && own != table.sheet->cell(row, column)) {
          return fmt::format(
              "The median of row {0} mixes launches with the {1} {2} and {3}. Keep to one with "
              "--where {4}",
              row, table.sheet->columns()[column], table.sheet->cell(row, column), own,
              shellQuoted(fmt::format("{}={}", table.sheet->columns()[column], own)));
        }
      }
    }
  }
  return std::nullopt;
}

/// Returns notes on anything that could make the answers misleading.
std::vector<std::string> notesOnAnswers(const std::vector<ShapeAnswer>& answers,
                                        const Settings& settings) {
  std::set<const Surface*> used;
  for (const ShapeAnswer& answer : answers) {
    used.insert(answer.surface.get());
  }
  std::vector<std::string> notes;
  for (const Surface* surface : used) {
    const Table& table = surface->table();
    int64_t conflicts = 0;
    for (const Curve& curve : table.curves) {
      conflicts += std::ranges::count_if(curve.set.duplicates, &Duplicate::conflicts);
    }
    if (const std::optional<std::string> mixed =
            table.pooledColumns.empty() ? std::nullopt : noteOnMixedLaunches(*surface, answers)) {
      notes.push_back(*mixed);
    } else if (conflicts > 0 && table.layout == Layout::Tidy) {
      notes.push_back(fmt::format(
          "In {}, {} with others of the same shape, and no majority settles it. Measure again "
          "after a warm-up, or name a column that tells them apart in --x or --group.",
          table.name, countedWith(conflicts, "row", "disagrees", "disagree")));
    }
    for (const Assignment& given : assignmentsOf(setOption, settings)) {
      const std::optional<size_t> key = table.keyNamed(given.first);
      if (key && !table.isAxis(*key) && std::ranges::count(surface->sweeps().keys, *key) == 0) {
        notes.push_back(fmt::format(
            "{} is no key of {}, since each shape has one kernel. --where keeps to one of them.",
            given.first, table.name));
      }
    }
  }
  std::ranges::sort(notes);
  return notes;
}

void writeTimeAndRange(JsonWriter& json, const ShapeEstimate& estimate) {
  writeTimeOrNull(json.key("latency_us"), estimate.time);
  writeTimeOrNull(json.key("low_us"), estimate.low);
  writeTimeOrNull(json.key("high_us"), estimate.high);
}

void writeRefusal(JsonWriter& json, const ShapeAnswer& answer, const Refusal& refusal) {
  using enum Refusal::Reason;
  const Surface& surface = *answer.surface;
  json.key("reason").text(nameOf(refusal.reason));
  if (!refusal.column.empty()) {
    const bool isOfKey = refusal.reason == UnknownKey || refusal.reason == AmbiguousKey;
    json.key(isOfKey ? "key" : "axis").text(refusal.column);
  }
  for (size_t axis = 0; refusal.reason == OutOfRange && axis < surface.axisCount(); ++axis) {
    if (surface.axisName(axis) == refusal.column) {
      json.key("range").beginArray();
      writeX(json, surface.spanOf(answer.shape.sweep, axis).first);
      writeX(json, surface.spanOf(answer.shape.sweep, axis).second);
      json.endArray();
    }
  }
  json.key("nearest").beginArray();
  for (const NearShape& near : answer.nearest) {
    json.beginObject();
    writeShape(json.key("shape"), surface.describe(near.shape));
    writeTimeAndRange(json, near.estimate);
    json.endObject();
  }
  json.endArray();
  json.key("message").text(refusal.message);
}

void writeShapeAnswer(JsonWriter& json, const ShapeAnswer& answer) {
  json.beginObject();
  json.key("source").text(nameOf(answer.basis()));
  writeTimeAndRange(json, answer.estimate);
  json.key("table").text(answer.surface->table().name);
  json.key("rows").beginArray();
  for (const auto& [place, weight] : answer.sources) {
    const Surface::MeasuredPoint& point = answer.surface->points()[place];
    json.beginObject();
    json.key("row").integer(point.sample.row);
    json.key("weight").number(weight);
    json.key("latency_us").number(point.sample.y);
    if (point.spread.count > 1) {
      json.key("launches").integer(point.spread.count);
    }
    json.endObject();
  }
  json.endArray();
  if (answer.refusal) {
    writeRefusal(json, answer, *answer.refusal);
  }
  json.endObject();
}

}  // namespace

std::string Estimation::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("results").beginArray();
  for (const ShapeAnswer& answer : answers) {
    writeShapeAnswer(json, answer);
  }
  json.endArray();
  json.key("measure_next").beginArray();
  for (const Proposal& proposal : proposals) {
    json.beginObject();
    writeShape(json.key("shape"), proposal.shape);
    json.key("query").integer(proposal.query);
    json.key("queries").integer(proposal.queryCount);
    json.endObject();
  }
  json.endArray();
  return json.finish();
}

Estimation estimateQueries(const Context& context, const Profile& profile,
                           const ShapeQueries& queries, const Settings& settings) {
  constexpr size_t mostProposals = 20;
  return aboutFile(profile.source, [&] {
    const std::vector<SharedSurface> surfaces = surfacesOf(context, profile);
    requireColumnsOfSet(surfaces, settings);
    Estimation estimation{answerShapes(context, surfaces, queries)};
    requireSoundQueries(queries, estimation.answers);
    const std::vector<Assignment> conditions = assignmentsOf(whereOption, settings);
    estimation.proposals = proposeMeasurements(
        queries, estimation.answers,
        [&](int64_t query) { return meetsConditions(queries, query, conditions); }, mostProposals);
    estimation.notes = notesOnAnswers(estimation.answers, settings);
    return estimation;
  });
}

void writeShape(JsonWriter& json, const std::vector<Assignment>& shape) {
  json.beginObject();
  for (const auto& [column, value] : shape) {
    const std::optional<double> number = formats::parseDecimal(value);
    if (number && fmt::to_string(*number) == value) {
      writeX(json.key(column), *number);
    } else {
      json.key(column).text(value);
    }
  }
  json.endObject();
}

}  // namespace batchscope::profiling
