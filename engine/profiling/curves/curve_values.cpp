#include "engine/profiling/curves/curve_values.h"

#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/curves/curve_doubts.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/answer.h"

namespace batchscope::profiling {
namespace {

std::vector<double> placesAskedFor(const Settings& settings) {
  const std::string text = settings.text(atOption);
  std::vector<double> places;
  for (const std::string_view word : splitAtAny(text, ", ")) {
    const std::optional<double> x = formats::parseDecimal(word);
    if (!x) {
      fail("--at takes numbers, such as 100,3000, not \"{}\".", word);
    }
    places.push_back(*x);
  }
  return places;
}

void writeEstimate(JsonWriter& json, double x, const Estimate& estimate, const TimeRange& range,
                   Method method) {
  json.beginObject();
  writeX(json.key("x"), x);
  if (estimate.isRefused()) {
    json.key("source").text(nameOf(Basis::Miss));
    json.key("latency_us").null();
    json.key("reason").text(nameOf(Miss::OutOfRange));
  } else {
    json.key("source").text(nameOf(estimate.isMeasured() ? Basis::Measured : Basis::Interpolated));
    json.key("latency_us").number(estimate.y);
    writeRange(json, range);
    if (!estimate.isMeasured()) {
      json.key("method").text(nameOf(method));
    }
  }
  json.endObject();
}

void writePoints(JsonWriter& json, const std::vector<Sample>& points) {
  const auto writeEach = [&](std::string_view key, const auto& write) {
    json.key(key).beginArray();
    std::ranges::for_each(points, write);
    json.endArray();
  };
  writeEach("x", [&json](const Sample& point) { writeX(json, point.x); });
  writeEach("y_us", [&json](const Sample& point) { json.number(point.y); });
  writeEach("rows", [&json](const Sample& point) { json.integer(point.row); });
}

}  // namespace

std::string CurveListing::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("curves").beginArray();
  for (const CurveValues& values : curves) {
    json.beginObject();
    json.key("table").text(values.table->name);
    json.key("key").text(values.table->labelOf(*values.curve));
    writePoints(json, values.curve->set.points);
    if (!at.empty()) {
      json.key("at").beginArray();
      for (int64_t index = 0; index < std::ssize(at); ++index) {
        writeEstimate(json, at[index], values.estimates[index], values.ranges[index],
                      values.method);
      }
      json.endArray();
    }
    json.endObject();
  }
  json.endArray();
  return json.finish();
}

CurveListing listCurves(const Context& context, const Profile& profile, const Settings& settings) {
  CurveListing listing{placesAskedFor(settings)};
  std::vector<Probe> probes;
  for (const Table& table : profile.tables) {
    const Method method = methodFor(table, settings);
    for (const Curve& curve : table.curves) {
      for (const double x : listing.at) {
        probes.push_back({std::ssize(listing.curves), x, method});
      }
      listing.curves.push_back({&table, &curve, method});
    }
  }
  if (probes.empty()) {
    return listing;
  }

  CurveBatch batch = batchOfCurves(context, profile);
  const HostArray<Estimate> estimates = batch.estimates(probes);
  std::vector<Doubt> doubts;
  for (const Table& table : profile.tables) {
    const CurveDoubts ofTable(context, table);
    for (const Curve& curve : table.curves) {
      ofTable.appendThoseOf(curve.set, doubts);
    }
  }
  const HostArray<TimeRange> ranges = batch.ranges(probes, doubts);
  for (int64_t index = 0; index < std::ssize(listing.curves); ++index) {
    CurveValues& values = listing.curves[index];
    values.method = batch.resolved(index, values.method);
    values.estimates = estimates.slice(index * std::ssize(listing.at), std::ssize(listing.at));
    values.ranges = ranges.slice(index * std::ssize(listing.at), std::ssize(listing.at));
  }
  return listing;
}

}  // namespace batchscope::profiling
