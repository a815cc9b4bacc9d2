// The rules on the measured points of each curve. Their kernel is in kernels/profiling/curves.cuh.

#include "engine/profiling/rules/families.h"
#include "engine/profiling/rules/offences.h"

namespace batchscope::profiling {

namespace rules {

constexpr Rule duplicateConflict{
    .id = "profiling.duplicate-conflict",
    .severity = Severity::Warning,
    .when =
        "A row repeats another's case, with a time that differs by over 20% and 2 µs. In a tidy "
        "table, a few such rows among many are launches like any other, unless a column tells them "
        "apart.",
    .why = "The answer then depends on the order of the file, or is a median that fits no row.",
    .advice = "Keep one run, or add a column for what differed between the runs.",
};

constexpr Rule outlier{
    .id = "profiling.outlier",
    .severity = Severity::Warning,
    .when = "A point is over twice or under half both of its neighbours, and over 10 µs from them.",
    .why = "Every answer between those neighbours is pulled towards it.",
    .advice = "Measure it again after a warm-up, on an idle device.",
};

constexpr Rule nonMonotone{
    .id = "profiling.non-monotone",
    .severity = Severity::Warning,
    .when = "Outliers aside, the point before took over 1.5 times as long, and over 10 µs more.",
    .why =
        "More work in less time means a bad measurement, or a change of kernel that no method can "
        "place.",
    .advice = "Measure both again. If the drop is real, measure closely around it.",
};

constexpr Rule wideGap{
    .id = "profiling.wide-gap",
    .severity = Severity::Info,
    .when = "From one point to the next, x grows over 8 times and the time more than doubles.",
    .why = "The methods disagree widely in between, and nothing shows which is right.",
    .advice = "Measure a size in between.",
};

}  // namespace rules

namespace {

std::string timeAt(const Sample& sample) {
  return fmt::format("{} at {}", timeText(sample.y), numberText(sample.x));
}

struct CurveOffences {
  void addThoseOf(const PointSet& set, std::span<const uint8_t> faults) {
    const std::vector<Sample>& points = set.points;
    size_t lastSound = 0;
    for (size_t place = 0; place < points.size(); ++place) {
      const Sample& point = points[place];
      if ((faults[place] & PointFault::Outlier) != 0) {
        outliers.add(point.row, [&] {
          return fmt::format("took {}, between {} and {}", timeAt(point), timeAt(points[place - 1]),
                             timeAt(points[place + 1]));
        });
      }
      if ((faults[place] & PointFault::NonMonotone) != 0) {
        drops.add(point.row, [&] {
          return fmt::format("took {}, down from {}", timeAt(point), timeAt(points[lastSound]));
        });
      }
      if ((faults[place] & PointFault::WideGap) != 0) {
        gaps.add(point.row, [&] {
          return fmt::format("took {}, with nothing measured since {}", timeAt(point),
                             timeAt(points[place - 1]));
        });
      }
      lastSound = (faults[place] & PointFault::Outlier) != 0 ? lastSound : place;
    }
    for (const Duplicate& duplicate : set.duplicates) {
      if (duplicate.conflicts) {
        const Sample& winner = points[duplicate.place];
        conflicts.add(duplicate.sample.row, [&] {
          return fmt::format("took {}, where row {} took {}", timeAt(duplicate.sample), winner.row,
                             timeText(winner.y));
        });
      }
    }
  }

  Offences conflicts{rules::duplicateConflict};
  Offences outliers{rules::outlier};
  Offences drops{rules::nonMonotone};
  Offences gaps{rules::wideGap};
};

}  // namespace

void checkCurves(const Table& table, std::span<const uint8_t> faults, Collector& collector) {
  CurveOffences found;
  for (const Curve& curve : table.curves) {
    found.addThoseOf(curve.set, faults);
    faults = faults.subspan(curve.set.points.size());
  }
  for (Offences* offences : {&found.conflicts, &found.outliers, &found.drops, &found.gaps}) {
    offences->report(table, collector);
  }
}

void skipCurveRules(std::optional<size_t> longestBenchmark, Collector& collector) {
  if (!longestBenchmark) {
    collector.skip({&rules::outlier, &rules::nonMonotone, &rules::wideGap},
                   "a benchmark of rising sizes, which a trace of launches is not");
    return;
  }
  const size_t longestCurve = *longestBenchmark;
  if (longestCurve < 2) {
    collector.skip({&rules::nonMonotone, &rules::wideGap}, "a curve of two points");
  }
  if (longestCurve < 3) {
    collector.skip({&rules::outlier}, "a curve of three points");
  }
}

RuleList curveRules() {
  return {&rules::duplicateConflict, &rules::outlier, &rules::nonMonotone, &rules::wideGap};
}

}  // namespace batchscope::profiling
