#pragma once

// The rules on a collated batch. Each family is one file with its declarations, messages and check.
// Its kernels are in kernels/packing/rules/.

#include <optional>
#include <vector>

#include "engine/packing/slot_values.h"
#include "engine/packing/stage.h"
#include "engine/report/collector.h"

namespace batchscope::packing {

class Inspection;

/// A rule, with what other code has to know about it.
struct FamilyRule {
  const Rule* rule = nullptr;
  /// Says what the rule wanted at an offending slot. It is null for a rule that has no such slots.
  Expectation (*expectationAt)(const SlotValues& values, int64_t slot) = nullptr;
  bool isCuredByPacking = false;
};

/// The rules of one file in this folder, which are checked together.
struct Family {
  Stage stage = Stage::Shapes;
  std::vector<FamilyRule> rules;
  void (*check)(Inspection& check) = nullptr;
};

Family unreadFamily();
Family shapeFamily();
Family offsetOrderFamily();
Family offsetEndFamily();
Family boundaryFamily();
Family sizeFamily();
Family maskFamily();
Family positionFamily();
Family shiftFamily();
Family labelValueFamily();
Family sequenceFamily();
Family targetFamily();

/// Returns all families in the order in which they run, which is by stage.
inline const std::vector<Family>& families() {
  static const std::vector<Family> all{unreadFamily(),     shapeFamily(),    offsetOrderFamily(),
                                       offsetEndFamily(),  boundaryFamily(), sizeFamily(),
                                       maskFamily(),       positionFamily(), shiftFamily(),
                                       labelValueFamily(), sequenceFamily(), targetFamily()};
  return all;
}

/// Returns what is known about a rule, or null for a rule of another area or of `pack`.
const FamilyRule* familyRuleOf(const Rule& rule);

/// Returns what a rule wanted at a slot, or nothing for a rule that is not about single slots.
std::optional<Expectation> expectationAt(const SlotValues& values, const Rule& rule, int64_t slot);

/// Reports what intake could not use. It needs no collated batch.
void reportDefects(const intake::Batch& batch, Collector& collector);

// The attention view draws what these two find.
namespace rules {
extern const Rule maskHidesPacking;
extern const Rule maskCrossesBoundary;
}  // namespace rules

}  // namespace batchscope::packing
