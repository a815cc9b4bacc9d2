#pragma once

#include "engine/packing/inspection.h"

namespace batchscope::packing {

/// The rules on single slots. Kernels find the faults of both stages at once.
class SlotRules {
 public:
  explicit SlotRules(Inspection& check);

  /// Masks, positions, and the labels by themselves.
  void checkSlots();

  /// The labels against the tokens that they ask for. That needs a shift that makes sense.
  void checkLabels();

 private:
  void checkMasks();
  void checkPositions();
  void checkShift();
  void checkLabelValues();
  void checkSequences();

  /// Null if no slot has the fault. `forOne` and `forSeveral` go on from the count of `noun`.
  Finding* report(const Rule& rule, const std::string& tensor, Span<const uint8_t> faults,
                  uint8_t fault, std::string_view noun, std::string_view forOne,
                  std::string_view forSeveral);
  bool any(Span<const uint8_t> marks, uint8_t bits) const;

  Inspection& check_;
  const intake::Collated& batch_;
  std::optional<int64_t> stopId_;
  Buffer<const uint8_t> labelFaults_;
  Buffer<const uint8_t> sequenceFaults_;
};

/// Whether a model would take this dialect's boundaries from a mask, if it were given one.
bool maskOverridesBoundaries(const intake::Collated& batch);

}  // namespace batchscope::packing
