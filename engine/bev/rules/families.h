#pragma once

// The rules on BEV pooling. Each family is one file with its declarations, messages and check.

#include <vector>

#include "engine/core/context.h"
#include "engine/report/collector.h"

namespace batchscope::bev {

struct PoolingSummary;
struct Problem;

/// What the offenders of a rule count.
enum class Unit : uint8_t {
  Nothing,
  Camera,  ///< Cameras are counted through all samples.
  Point,
  Interval,
  FrustumPoint,
  Pixel,
  Element,  ///< It is an element of the finding's tensor, as that was supplied.
  Voxel,    ///< It is a position in [B, C, Z, Y, X].
};

/// A blocking rule runs while a problem is prepared, and nothing is checked after one has fired.
enum class Stage : uint8_t { Blocking, Intervals, Ranks, Coverage, Values };

/// What the rules look at, once no blocking rule has fired.
struct Subject {
  const Context& context;
  const Problem& problem;
  const PoolingSummary& summary;
};

struct FamilyRule {
  const Rule* rule = nullptr;
  Unit unit = Unit::Nothing;
};

/// The rules of one file in this folder, which are checked together.
struct Family {
  Stage stage = Stage::Blocking;
  std::vector<FamilyRule> rules;

  /// It is null for a family of blocking rules.
  void (*check)(const Subject& subject, Collector& collector) = nullptr;

  RuleList ruleList() const;
};

Family shapeFamily();
Family calibrationFamily();
Family rangeFamily();
Family intervalFamily();
Family rankFamily();
Family coverageFamily();
Family valueFamily();
Family resultFamily();

/// Returns all families in the order in which they run.
inline const std::vector<Family>& families() {
  static const std::vector<Family> all{shapeFamily(),    calibrationFamily(), rangeFamily(),
                                       intervalFamily(), rankFamily(),        coverageFamily(),
                                       valueFamily(),    resultFamily()};
  return all;
}

/// Returns the family of a rule, or null for a rule of another area.
const Family* familyOf(const Rule& rule);

/// Returns what a rule's offenders count, or `Nothing` for a rule of another area.
Unit unitOf(const Rule& rule);

// Other families, or the views, refer to these rules.
namespace rules {
extern const Rule rankOutOfRange;
extern const Rule intervalOutOfRange;
extern const Rule cellSplit;
extern const Rule ranksUnsorted;
extern const Rule noPoints;
extern const Rule edgeTruncation;
extern const Rule nonFinite;
extern const Rule fp16Overflow;
}  // namespace rules

}  // namespace batchscope::bev
