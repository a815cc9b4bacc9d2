#include "engine/profiling/curves/traces.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "engine/formats/text/sheet.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/answer.h"

namespace batchscope::profiling {
namespace {

/// A trace has about one sample for each pixel of a plot.
constexpr int sampleCount = 1000;

std::vector<double> evenlySpaced(const TraceRequest& request) {
  std::vector<double> xs;
  for (int step = 0; step <= sampleCount; ++step) {
    const double share = static_cast<double>(step) / sampleCount;
    xs.push_back(request.isLogarithmic
                     ? std::exp(std::lerp(std::log(request.from), std::log(request.to), share))
                     : std::lerp(request.from, request.to, share));
  }
  return xs;
}

Trace samplesOf(const std::vector<Sample>& points, const std::vector<double>& grid) {
  Trace trace{.isWhole = std::ranges::all_of(
                  points, [](const Sample& point) { return point.x == std::floor(point.x); })};
  for (size_t step = 0; step < grid.size(); ++step) {
    const bool isCoarse = step > 0 && grid[step] - grid[step - 1] >= 1;
    if (trace.isWhole) {
      trace.xs.push_back(std::round(grid[step]));
    }
    if (!trace.isWhole || !isCoarse) {
      trace.xs.push_back(grid[step]);
    }
  }
  std::erase_if(trace.xs, [&points](double x) {
    return !std::isgreater(x, points.front().x) || x >= points.back().x;
  });
  std::ranges::transform(points, std::back_inserter(trace.xs), &Sample::x);
  std::ranges::sort(trace.xs);
  trace.xs.erase(std::ranges::unique(trace.xs).begin(), trace.xs.end());
  return trace;
}

}  // namespace

int64_t Trace::sampleNear(double x) const {
  const double wanted = isWhole ? std::round(x) : x;
  const auto above = std::ranges::lower_bound(xs, wanted);
  const bool takesLower =
      above == xs.end() || (above != xs.begin() && wanted - *(above - 1) < *above - wanted);
  return above - xs.begin() - (takesLower ? 1 : 0);
}

std::string Traces::toCsv(const std::vector<std::string>& names) const {
  using Line = std::array<std::string, 8>;
  std::string csv;
  formats::appendCsvLine(
      csv, Line{"curve", "method", "method_used", "x", "latency_us", "source", "row", "row_after"});
  for (size_t set = 0; set < ofSets.size(); ++set) {
    const Trace& trace = ofSets[set];
    const std::vector<Sample>& points = request.sets[set]->points;
    for (int64_t method = 0; method < std::ssize(trace.used); ++method) {
      for (int64_t sample = 0; sample < std::ssize(trace.xs); ++sample) {
        const double x = trace.xs[sample];
        const Estimate& estimate = trace.estimateOf(method, sample);
        if (trace.isWhole && x != std::floor(x)) {
          continue;
        }
        const bool isMeasured = estimate.isMeasured();
        formats::appendCsvLine(
            csv, Line{names[set], std::string(nameOf(request.methods[method])),
                      std::string(nameOf(trace.used[method])), fmt::to_string(x),
                      fmt::to_string(estimate.y),
                      std::string(nameOf(isMeasured ? Basis::Measured : Basis::Interpolated)),
                      fmt::to_string(points[estimate.left].row),
                      isMeasured ? "" : fmt::to_string(points[estimate.right].row)});
      }
    }
  }
  return csv;
}

Traces traceCurves(const Context& context, const TraceRequest& request) {
  const std::vector<double> grid = evenlySpaced(request);
  Traces traces{request};
  std::vector<const PointSet*> sets;
  std::vector<Probe> probes;
  for (const SharedSet& set : request.sets) {
    const Trace& trace = traces.ofSets.emplace_back(samplesOf(set->points, grid));
    for (const Method method : request.methods) {
      for (const double x : trace.xs) {
        probes.push_back({std::ssize(sets), x, method});
      }
    }
    sets.push_back(set.get());
  }

  CurveBatch batch(context, sets);
  const HostArray<Estimate> estimates = batch.estimates(probes);
  const Estimate* next = estimates.begin();
  for (int64_t set = 0; set < std::ssize(sets); ++set) {
    Trace& trace = traces.ofSets[set];
    for (const Method method : request.methods) {
      trace.used.push_back(batch.resolved(set, method));
    }
    trace.estimates.assign(next, next + trace.used.size() * trace.xs.size());
    next += trace.estimates.size();
  }
  return traces;
}

}  // namespace batchscope::profiling
