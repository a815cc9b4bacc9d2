#pragma once

#include <optional>
#include <vector>

#include "engine/core/context.h"
#include "engine/intake/slot_fields.h"

namespace batchscope::join {

/// The elements of a field, of which only a few are wanted. They are read as whole numbers.
class FewValues {
 public:
  /// The field may be null.
  FewValues(const Context& context, const intake::Field* field);

  bool exist() const { return !bytes_.empty(); }

  std::optional<int64_t> at(int64_t index) const;

 private:
  DType dtype_ = DType::Int64;
  Bytes bytes_;
};

/// This many slots are probed where a sample of the slots is enough.
inline constexpr int64_t probeCount = 32;

inline int64_t probeSlot(int64_t probe, int64_t width) {
  return probe * (width - 1) / (probeCount - 1);
}

/// What stands in one slot. A value is absent where the batch lacks it, or ignores the label.
struct Slot {
  std::optional<int64_t> position;  ///< Where positions have several axes, this is the first.
  /// It is set if the next token's position is one more, which does not hold within a picture.
  bool countsOn = false;
  std::optional<int64_t> id;
  std::optional<int64_t> label;
  bool isShifted = false;  ///< It is set if the labels are seen to name the next token.
  bool isAttended = true;
  bool isTrained = true;

  auto operator<=>(const Slot&) const = default;
};

/// The slots of a row at which a cut of the whole row may have passed.
struct Edges {
  Slot start;
  Slot beforeMiddle;
  Slot afterMiddle;
  Slot end;

  auto operator<=>(const Edges&) const = default;
};

/// Returns the edges of the first few rows of a batch that has slots.
std::vector<Edges> readEdges(const Context& context, const intake::Batch& batch,
                             const intake::SlotFields& fields);

}  // namespace batchscope::join
