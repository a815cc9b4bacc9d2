#pragma once

// What `check` makes of the slots of a batch, one slot at a time. It shares no code with the
// product. The batch's shapes and offsets must be sound, and it must be no shard.

#include <optional>

#include "tests/engine/check_case.h"

namespace batchscope::test {

struct ReferenceCheck {
  std::string dialect;
  Ints realSlots;
  Ints firstSlots;  ///< of the sequences
  Ints liveSlots;
  bool hasLabels = false;
  std::optional<int64_t> labelOffset;

  /// Those of stages 5 and 6, such as "E label-leak", each with its offenders.
  std::map<std::string, Ints> findings;
};

ReferenceCheck referenceCheck(const CheckCase& batch);

}  // namespace batchscope::test
