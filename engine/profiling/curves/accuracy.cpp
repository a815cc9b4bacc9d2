#include "engine/profiling/curves/accuracy.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/core/json_writer.h"
#include "engine/profiling/curves/quantile.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/estimates/measure_next.h"

namespace batchscope::profiling {
namespace {

void summariseErrors(TableAccuracy& accuracy, CurveBatch& batch, int64_t firstCurve) {
  const HostArray<double>& errors = batch.errors();
  const int64_t endCurve = firstCurve + std::ssize(accuracy.table->curves);
  for (int method = 0; method < methodCount; ++method) {
    std::vector<double> values;
    for (int64_t curve = firstCurve; curve < endCurve; ++curve) {
      for (int64_t point = batch.firstPointOf(curve) + 1; point + 1 < batch.firstPointOf(curve + 1);
           ++point) {
        // Sizes near the largest double overflow, and a NaN cannot be sorted.
        const double error = errors[point * methodCount + method];
        values.push_back(std::isnan(error) ? HUGE_VAL : error);
      }
    }
    accuracy.heldOut = std::ssize(values);
    if (!values.empty()) {
      double mean = 0;
      for (const double error : values) {
        mean += error / static_cast<double>(values.size());
      }
      accuracy.methods.at(method) = {quantileOf(values, 0.5), quantileOf(values, 0.9), mean};
    }
  }
}

/// Returns the middle of a gap on a logarithmic axis. Between whole sizes, it is the roundest size
/// that is near that middle and within the gap's middle half.
double sizeBetween(double from, double to) {
  const double middle = from > 0 ? std::sqrt(from) * std::sqrt(to) : to / 2;
  if (from != std::floor(from) || to != std::floor(to)) {
    return middle;
  }
  const double factor = std::min(std::sqrt(to / middle), std::numbers::sqrt2);
  return roundestSizeIn(middle / factor, middle * factor).value_or(std::round(middle));
}

/// Returns the gaps between neighbouring points that have room for another size. There is none
/// between two consecutive whole sizes.
std::vector<Gap> placesBetweenPoints(const Table& table) {
  std::vector<Gap> gaps;
  for (int64_t curve = 0; curve < std::ssize(table.curves); ++curve) {
    const std::vector<Sample>& points = table.curves[curve].set.points;
    for (int64_t left = 0; left + 1 < std::ssize(points); ++left) {
      const double from = points[left].x;
      const double to = points[left + 1].x;
      const double x = sizeBetween(from, to);
      if (from < x && x < to) {
        gaps.push_back({curve, left, x});
      }
    }
  }
  return gaps;
}

void rankGaps(std::vector<TableAccuracy>& accuracies, CurveBatch& batch) {
  std::vector<Probe> probes;
  int64_t firstCurve = 0;
  for (TableAccuracy& accuracy : accuracies) {
    accuracy.gaps = placesBetweenPoints(*accuracy.table);
    for (const Gap& gap : accuracy.gaps) {
      for (int contender = 0; contender < contenderCount; ++contender) {
        probes.push_back({firstCurve + gap.curve, gap.x, static_cast<Method>(contender)});
      }
    }
    firstCurve += std::ssize(accuracy.table->curves);
  }

  const HostArray<Estimate> estimates = batch.estimates(probes);
  std::span<const Estimate> remaining(estimates.begin(), estimates.end());
  for (TableAccuracy& accuracy : accuracies) {
    for (Gap& gap : accuracy.gaps) {
      const auto [lowest, highest] =
          std::ranges::minmax(remaining.first(contenderCount), {}, &Estimate::y);
      gap.spread = (highest.y - lowest.y) / remaining.front().y;
      remaining = remaining.subspan(contenderCount);
    }
    std::erase_if(accuracy.gaps, [](const Gap& gap) { return !std::isgreater(gap.spread, 0); });
    std::ranges::stable_sort(accuracy.gaps, std::greater(), &Gap::spread);
  }
}

void writeAccuracy(JsonWriter& json, const TableAccuracy& accuracy) {
  const Table& table = *accuracy.table;
  json.beginObject();
  json.key("name").text(table.name);
  json.key("curves").integer(std::ssize(table.curves));
  json.key("points").integer(table.pointCount());
  json.key("held_out").integer(accuracy.heldOut);
  json.key("default_method").text(nameOf(table.defaultMethod));
  json.key("methods").beginObject();
  for (size_t method = 0; accuracy.heldOut > 0 && method < methodNames.size(); ++method) {
    json.key(methodNames.at(method)).beginObject();
    json.key("median").number(accuracy.methods.at(method).median);
    json.key("p90").number(accuracy.methods.at(method).p90);
    json.key("mean").number(accuracy.methods.at(method).mean);
    json.endObject();
  }
  json.endObject();
  json.endObject();
}

}  // namespace

std::vector<TableAccuracy> measureAccuracy(const Context& context, const Profile& profile) {
  CurveBatch batch = batchOfCurves(context, profile);
  return measureAccuracy(context, profile, batch);
}

std::vector<TableAccuracy> measureAccuracy(const Context& context, const Profile& profile,
                                           CurveBatch& batch) {
  std::vector<TableAccuracy> accuracies;
  int64_t firstCurve = 0;
  for (const Table& table : profile.tables) {
    context.progress.report("Leaving points out", static_cast<double>(accuracies.size()) /
                                                      static_cast<double>(profile.tables.size()));
    summariseErrors(accuracies.emplace_back(TableAccuracy{&table}), batch, firstCurve);
    firstCurve += std::ssize(table.curves);
  }
  rankGaps(accuracies, batch);
  return accuracies;
}

TableAccuracy errorsOfTable(const Context& context, const Table& table) {
  std::vector<const PointSet*> sets(table.curves.size());
  std::ranges::transform(table.curves, sets.begin(), [](const Curve& curve) { return &curve.set; });
  CurveBatch batch(context, sets);
  TableAccuracy accuracy{&table};
  summariseErrors(accuracy, batch, 0);
  return accuracy;
}

std::string warningAbout(Method method, const TableAccuracy& accuracy) {
  constexpr int64_t leastPoints = 3;
  constexpr double factor = 2;
  constexpr double leastExcess = 0.05;
  const double own = accuracy.of(method).median;
  const double best = accuracy.of(Method::Auto).median;
  if (accuracy.heldOut < leastPoints || own <= factor * best || own <= best + leastExcess) {
    return {};
  }
  return fmt::format("On {}, {} is off by {} in the median, and auto by {}. Try --method auto.",
                     accuracy.table->name, nameOf(method), errorText(own), errorText(best));
}

std::string accuracyJson(const std::vector<TableAccuracy>& accuracies) {
  JsonWriter json = JsonWriter::report();
  json.key("kernels").beginArray();
  for (const TableAccuracy& accuracy : accuracies) {
    if (accuracy.table->isUsable()) {
      writeAccuracy(json, accuracy);
    }
  }
  json.endArray();
  return json.finish();
}

std::vector<Method> rankedMethods(const TableAccuracy& accuracy) {
  std::vector<Method> methods(methodCount);
  for (int method = 0; method < methodCount; ++method) {
    methods[method] = static_cast<Method>(method);
  }
  std::ranges::stable_sort(methods, {},
                           [&accuracy](Method method) { return accuracy.of(method).median; });
  return methods;
}

}  // namespace batchscope::profiling
