#pragma once

// The rules on a collated batch. Each family is one file with its declarations, messages and check.
// Its kernels are in kernels/packing/rules/.

#include <optional>
#include <vector>

#include "engine/intake/collated.h"
#include "engine/packing/slot_values.h"
#include "engine/packing/stage.h"
#include "engine/report/collector.h"

namespace batchscope::packing {

class Inspection;

inline constexpr std::string_view lackOfShards = "the whole batch, dumped before it is sharded";

/// A rule, with what other code has to know about it.
struct FamilyRule {
  const Rule* rule = nullptr;
  /// Says what the rule wanted at an offending slot. It is null for a rule that has no such slots.
  Expectation (*expectationAt)(const SlotValues& values, int64_t slot) = nullptr;
  bool isCuredByPacking = false;
  /// Says whether a batch is of the kind that can have the fault, so that a check that ends early
  /// lists only such rules as not checked. It is null if any batch is.
  bool (*canApply)(const intake::Batch& stored, const intake::Collated& batch) = nullptr;
};

/// The rules of one file in this folder, which are checked together.
struct Family {
  Stage stage = Stage::Shapes;
  std::vector<FamilyRule> rules;
  void (*check)(Inspection& check) = nullptr;
  bool judgesChunks = false;  ///< It can judge the chunks of a context-parallel shard.

  /// It begins the scans that the family needs of a sound batch, and waits for none. It may be
  /// null.
  void (*beginScans)(Inspection& check) = nullptr;
};

Family unreadFamily();
Family shapeFamily();
Family offsetOrderFamily();
Family offsetEndFamily();
Family boundaryFamily();
Family sizeFamily();
Family idFamily();
Family maskFamily();
Family paddingFamily();
Family positionFamily();
Family shiftFamily();
Family labelValueFamily();
Family sequenceFamily();
Family decoderFamily();
Family answerFamily();
Family targetFamily();
Family endingFamily();
Family chatFormFamily();
Family chatMaskFamily();
Family chatStopFamily();
Family repeatFamily();
Family truncationFamily();

/// Returns all families in the order in which they run, which is by stage.
inline const std::vector<Family>& families() {
  static const std::vector<Family> all{
      unreadFamily(), shapeFamily(),      offsetOrderFamily(), offsetEndFamily(), boundaryFamily(),
      sizeFamily(),   idFamily(),         maskFamily(),        paddingFamily(),   positionFamily(),
      shiftFamily(),  labelValueFamily(), sequenceFamily(),    decoderFamily(),   answerFamily(),
      targetFamily(), endingFamily(),     chatFormFamily(),    chatMaskFamily(),  chatStopFamily(),
      repeatFamily(), truncationFamily()};
  return all;
}

/// Returns what is known about a rule, or null for a rule of another area or of `pack`.
const FamilyRule* familyRuleOf(const Rule& rule);

/// Returns what a rule wanted at a slot, or nothing for a rule that is not about single slots.
std::optional<Expectation> expectationAt(const SlotValues& values, const Rule& rule, int64_t slot);

/// Reports what intake could not use. It needs no collated batch.
void reportDefects(const intake::Batch& batch, Collector& collector);

namespace rules {

// The decoder's rows are held to these two as well.
extern const Rule doubleBos;
extern const Rule paddingSupervised;

// The attention view draws what these two find.
extern const Rule maskHidesPacking;
extern const Rule maskCrossesBoundary;

// The rules on chats look for this one's findings, so as not to report the same fault again.
extern const Rule boundariesDisagree;
// The check of a dataset reports its rows under these two.
extern const Rule unusable;
extern const Rule empty;
}  // namespace rules

}  // namespace batchscope::packing
