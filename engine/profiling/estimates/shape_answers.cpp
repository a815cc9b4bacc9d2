#include "engine/profiling/estimates/shape_answers.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/estimates/misses.h"

namespace batchscope::profiling {
namespace {

constexpr size_t shapesPerLaunch = 65536;

/// A search for the nearest shapes costs as much as many queries, so only this many misses get one.
/// That is enough to show why they miss.
constexpr size_t mostMissesWithNearShapes = 10'000;

/// Returns how well a query fits a surface. The query is answered from the one that it fits best.
std::pair<int, int> fitnessOf(const AskedShape& asked) {
  const Refusal::Reason reason =
      asked.refusal ? asked.refusal->reason : Refusal::Reason::OutOfRange;
  return {std::min(static_cast<int>(reason), static_cast<int>(Refusal::Reason::AmbiguousKey)),
          asked.cellsUsed};
}

ShapeAnswer startShapeAnswer(const std::vector<SharedSurface>& surfaces,
                             std::vector<ShapeReader>& readers, int64_t query) {
  AskedShape best = readers.front().read(query);
  std::vector<size_t> fittest{0};
  for (size_t place = 1; place < readers.size(); ++place) {
    AskedShape asked = readers[place].read(query);
    if (fitnessOf(asked) > fitnessOf(best)) {
      best = std::move(asked);
      fittest = {place};
    } else if (fitnessOf(asked) == fitnessOf(best)) {
      fittest.push_back(place);
    }
  }
  if (fittest.size() > 1 &&
      (!best.refusal || best.refusal->reason == Refusal::Reason::AmbiguousKey)) {
    std::vector<std::string> names(fittest.size());
    std::ranges::transform(fittest, names.begin(),
                           [&surfaces](size_t place) { return surfaces[place]->table().name; });
    fail("has {} tables that fit the query. Choose one with --table: {}.", names.size(),
         listed(names, 24));
  }
  return {.surface = surfaces[fittest.front()], .shape = best.shape, .refusal = best.refusal};
}

void estimateWithSources(Device& device, const SurfaceOnDevice& surface,
                         std::span<ShapeAnswer* const> answers) {
  std::vector<SweptShape> asked(answers.size());
  std::ranges::transform(answers, asked.begin(), [](const ShapeAnswer* answer) {
    return answer->refusal ? SweptShape() : answer->shape;
  });
  const ShapesOnDevice shapes = ShapeArrays(asked, surface.axes.count).on(device);
  const HostArray<ShapeEstimate> estimates =
      estimateShapes(device, surface, shapes).download(device);
  HostArray<int64_t> offsets(estimates.size() + 1);
  offsets[0] = 0;
  for (int64_t place = 0; place < estimates.size(); ++place) {
    offsets[place + 1] = offsets[place] + estimates[place].sourceCount;
  }
  const HostArray<WeightedPoint> sources =
      listSources(device, surface, shapes, uploadSegments(device, offsets)).download(device);
  for (int64_t place = 0; place < estimates.size(); ++place) {
    answers[place]->estimate = estimates[place];
    answers[place]->sources = sources.slice(offsets[place], estimates[place].sourceCount);
  }
}

void answerOnSurface(const Context& context, const Surface& surface,
                     const std::vector<ShapeAnswer*>& answers) {
  const SurfaceOnDevice uploaded = surface.on(context.device);
  for (size_t first = 0; first < answers.size(); first += shapesPerLaunch) {
    context.progress.report("Estimating",
                            static_cast<double>(first) / static_cast<double>(answers.size()));
    estimateWithSources(
        context.device, uploaded,
        std::span(answers).subspan(first, std::min(shapesPerLaunch, answers.size() - first)));
  }
  std::vector<ShapeAnswer*> misses;
  std::ranges::copy_if(answers, std::back_inserter(misses), [](const ShapeAnswer* answer) {
    return answer->estimate.isMiss() && answer->shape.sweep >= 0;
  });
  findNearShapes(context.device, uploaded,
                 std::span(misses).first(std::min(misses.size(), mostMissesWithNearShapes)));
  for (ShapeAnswer* miss : misses) {
    if (!miss->refusal) {
      miss->refusal = std::make_shared<const Refusal>(refusalOfSizes(*miss));
    }
  }
}

/// Returns the axes on which the answer's points differ.
std::vector<size_t> blendedAxesOf(const ShapeAnswer& answer) {
  std::vector<size_t> axes = answer.surface->varyingAxes();
  std::erase_if(axes, [&answer](size_t axis) {
    return std::ranges::all_of(answer.sources, [&](const WeightedPoint& source) {
      return answer.surface->points()[source.point].shape.sizes.at(axis) ==
             answer.shape.sizes.at(axis);
    });
  });
  return axes;
}

}  // namespace

Basis ShapeAnswer::basis() const {
  if (estimate.isMiss()) {
    return Basis::Miss;
  }
  return estimate.isMeasured() ? Basis::Measured : Basis::Interpolated;
}

std::string ShapeAnswer::story() const {
  if (refusal) {
    return refusal->message;
  }
  if (estimate.isMeasured()) {
    const Surface::MeasuredPoint& point = surface->points()[sources[0].point];
    return point.spread.count > 1
               ? fmt::format("It is the median of {} launches, and the range is their spread.",
                             grouped(point.spread.count))
               : fmt::format("Row {} has this shape.", point.sample.row);
  }
  std::vector<std::string> blends;
  std::vector<std::string> unfitted;
  for (const size_t axis : blendedAxesOf(*this)) {
    const AxisFit& fit = surface->fitOf(axis);
    blends.push_back(fmt::format("{} by {}", surface->axisName(axis), nameOf(fit.rule)));
    unfitted.insert(unfitted.end(), std::isfinite(fit.meanError) ? 0 : 1, surface->axisName(axis));
  }
  return fmt::format(
      "It blends {} rows: {}.{}", sources.size(), fmt::join(blends, ", "),
      unfitted.empty()
          ? ""
          : fmt::format(" There is no range, since no three rows lie in a line along {}.",
                        fmt::join(unfitted, " or ")));
}

double ShapeAnswer::reach() const {
  return estimate.hasRange() ? std::log(estimate.high / estimate.time) : HUGE_VAL;
}

std::vector<SharedSurface> surfacesOf(const Context& context, const Profile& profile) {
  const bool hasWholeTimes = !std::ranges::all_of(profile.tables, &Table::isPart);
  std::vector<SharedSurface> surfaces;
  for (const Table& table : profile.tables) {
    context.progress.report("Fitting", static_cast<double>(&table - profile.tables.data()) /
                                           static_cast<double>(profile.tables.size()));
    if (!table.curves.empty() && (!table.isPart || !hasWholeTimes)) {
      surfaces.push_back(std::make_shared<const Surface>(context, table));
    }
  }
  if (surfaces.empty()) {
    fail("has no table that can be used. batchscope-cli check says why.");
  }
  return surfaces;
}

std::vector<ShapeAnswer> answerShapes(const Context& context,
                                      const std::vector<SharedSurface>& surfaces,
                                      const ShapeQueries& queries) {
  std::vector<ShapeReader> readers;
  readers.reserve(surfaces.size());
  for (const SharedSurface& surface : surfaces) {
    readers.emplace_back(*surface, queries);
  }
  std::vector<ShapeAnswer> answers;
  answers.reserve(queries.size());
  std::map<const Surface*, std::vector<ShapeAnswer*>> ofSurface;
  for (int64_t query = 0; query < queries.size(); ++query) {
    if (query % static_cast<int64_t>(shapesPerLaunch) == 0) {
      context.progress.report("Reading queries",
                              static_cast<double>(query) / static_cast<double>(queries.size()));
    }
    answers.push_back(startShapeAnswer(surfaces, readers, query));
    ofSurface[answers.back().surface.get()].push_back(&answers.back());
  }
  for (const auto& [surface, own] : ofSurface) {
    answerOnSurface(context, *surface, own);
  }
  return answers;
}

}  // namespace batchscope::profiling
