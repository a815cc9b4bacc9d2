#pragma once

#include <optional>
#include <string>

#include "engine/intake/dialect.h"

namespace batchscope::intake {

/// With fewer labels, their offset stays unknown.
inline constexpr int64_t leastVoters = 4;

/// Where a batch's labels come from, and how they lie against its ids.
struct LabelReading {
  enum class Kind : uint8_t {
    Absent,
    Stored,
    Derived,     ///< from a mask
    NotAligned,  ///< they do not belong to the slots, as in seq2seq or classification
    Misfit,      ///< they should, but have another shape
    Unusable,    ///< they are one of the batch's defects
  };

  Kind kind = Kind::Absent;
  std::string origin;  ///< of the labels, or of the mask that they are derived from
  std::string why;     ///< they are not aligned

  int64_t expected = 0;  ///< 1 if the loss expects them shifted, else 0
  bool isStated = false;
  std::string because;  ///< completes "expected so because ..."

  /// The label at t mostly equals the id at t + offset. Nothing if no offset wins the vote.
  std::optional<int64_t> offset;
  int64_t voters = 0;
  int64_t agreeing = 0;

  bool exist() const { return kind == Kind::Stored || kind == Kind::Derived; }

  /// Whether the offset is one that no loss expects.
  bool isMisshifted() const { return offset == 2 || offset == -1; }

  /// The label at t asks for the token at t + shift.
  int64_t shift() const;

  std::string_view expectedName() const { return expected == 1 ? "shifted" : "unshifted"; }
};

struct FoundLabels {
  LabelReading reading;
  Buffer<const int64_t> values;  ///< empty unless they exist
};

/// For a batch without labels: the mask, of the ids' shape, that says which ids are trained.
std::optional<Field> maskToDeriveLabels(const Context& context, const Batch& batch,
                                        const Shape& idsShape);

/// All but the vote.
FoundLabels findLabels(const Context& context, const Batch& batch, const SlotFields& fields,
                       const Dialect& dialect, Span<const int64_t> ids);

/// Finds the offset. Returns false if the labels look like the targets of a seq2seq model instead:
/// they follow no ids, and are one run at an end of each row.
bool voteOnOffset(Device& device, const SlotTensors& tensors, const SpanLayout& layout,
                  Span<const uint8_t> facts, LabelReading& reading);

/// The reading of a batch whose labels are set aside.
LabelReading notAligned(const Batch& batch, const Dialect& dialect, std::string origin,
                        std::string why);

}  // namespace batchscope::intake
