#include "engine/bev/rules/ranges.h"

#include <fmt/core.h>

#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
#include "engine/core/text.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule rankOutOfRange{
    .id = "bev.rank-out-of-range",
    .severity = Severity::Error,
    .when = "A rank is negative, not a whole number, or past the end of what it indexes.",
    .why = "A GPU kernel reads or writes other tensors' memory, most often without an error.",
    .advice =
        "Drop the points outside the grid before numbering them, stride by whole sizes, and use "
        "ranks that were made for these shapes.",
};

constexpr Rule intervalOutOfRange{
    .id = "bev.interval-out-of-range",
    .severity = Severity::Error,
    .when = "An interval has a negative length, or reaches outside the points.",
    .why = "A GPU kernel then takes stray memory for ranks.",
    .advice = "Store lengths, not ends, and make the intervals after the last point is dropped.",
};

}  // namespace rules

Ranks readSuppliedRanks(const Context& context, const Problem& problem, Collector& collector) {
  const auto read = [&](const Given& given, int64_t limit, std::string_view unit) {
    const CheckedRanks checked = readRanks(context.device, context.load(given->tensor), limit);
    addMarked(collector, context.device, rules::rankOutOfRange, given->name, checked.faulty, 1,
              [&](int64_t count, int64_t first) {
                return fmt::format(
                    "{} not among the {}; first at point {}: found {}, expected 0 to {}",
                    countedWith(count, "rank", "is", "are"), counted(limit, unit), first,
                    storedText(context, given->tensor, first), limit - 1);
              });
    return checked.ranks;
  };
  const PoolingInput& input = problem.input;
  const Sizes& sizes = problem.sizes();
  return {read(input.ranksDepth, sizes.frustum.points(), "frustum point"),
          read(input.ranksFeat, sizes.frustum.pixels(), "pixel"),
          read(input.ranksBev, sizes.grid.cells(), "cell")};
}

Intervals readSuppliedIntervals(const Context& context, const PoolingInput& input,
                                Collector& collector) {
  const int64_t points = input.ranksBev->tensor.size();
  const CheckedIntervals checked = readIntervals(context.device, context.load(input.starts->tensor),
                                                 context.load(input.lengths->tensor), points);
  addMarked(collector, context.device, rules::intervalOutOfRange, input.lengths->name,
            checked.faulty, 1, [&](int64_t count, int64_t first) {
              return fmt::format(
                  "{} not within the {}; first interval {}, with start {} and length {}",
                  countedWith(count, "interval", "is", "are"), counted(points, "point"), first,
                  storedText(context, input.starts->tensor, first),
                  storedText(context, input.lengths->tensor, first));
            });
  return checked.intervals;
}

Family rangeFamily() {
  return {Stage::Blocking,
          {{&rules::rankOutOfRange, Unit::Point}, {&rules::intervalOutOfRange, Unit::Interval}}};
}

}  // namespace batchscope::bev
