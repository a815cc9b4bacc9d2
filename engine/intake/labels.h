#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "engine/intake/dialect.h"

namespace batchscope::intake {

/// The offset of the labels stays unknown if fewer than this many of them vote.
inline constexpr int64_t leastVoters = 4;

/// Returns whether labels are so small beside the ids that they number classes, and are no tokens.
inline bool areClassNumbers(int64_t greatestLabel, int64_t greatestId) {
  return greatestLabel <= std::max<int64_t>(greatestId / 8, 1);
}

/// Where a batch's labels come from, and how they lie against its ids.
struct LabelReading {
  enum class Kind : uint8_t {
    Absent,
    Stored,
    Derived,     ///< They are derived from a mask.
    NotAligned,  ///< They do not belong to the slots, as in seq2seq or classification.
    Misfit,      ///< They should belong to the slots, but have another shape.
    Unusable,    ///< They are one of the batch's defects.
  };

  Kind kind = Kind::Absent;
  std::string origin;  ///< This names the labels, or the mask that they are derived from.
  std::string why;     ///< It says why they are not aligned, if they are not.

  int64_t expected = 0;  ///< It is 1 if the loss expects them shifted, and else 0.
  bool isStated = false;
  /// It is set if trainers with these names differ, so that the vote decides what is expected.
  bool isEither = false;
  std::string because;  ///< These words complete "expected so because ...".

  /// The label at t mostly equals the id at t + offset. It is not set if no offset wins the vote.
  std::optional<int64_t> offset;
  int64_t voters = 0;
  int64_t agreeing = 0;
  int64_t asExpected = 0;  ///< So many voters equal the id at the expected offset.

  bool areNextTokens = true;  ///< It is not set for the labels of a masked LM or a classifier.
  bool areUnrelated = false;  ///< They should be next tokens, and follow the ids at no offset.
  std::string cause;          ///< It says why they are unrelated, if that shows.

  bool exist() const { return kind == Kind::Stored || kind == Kind::Derived; }

  /// Returns whether the offset is one that no loss expects.
  bool isMisshifted() const { return offset == 2 || offset == -1; }

  /// The label at t asks for the token at t + shift.
  int64_t shift() const;

  std::string_view expectedName() const { return expected == 1 ? "shifted" : "unshifted"; }
};

struct FoundLabels {
  LabelReading reading;
  Buffer<const int64_t> values;  ///< It is empty unless the labels exist.
};

/// Finds the labels, and fills in all of their reading but the result of voteOnOffset.
FoundLabels findLabels(const Context& context, const Batch& batch, const SlotFields& fields,
                       const Dialect& dialect, Span<const int64_t> ids);

/// Finds the offset, and returns a Vote for each slot. The result is empty without ids or labels.
Buffer<const uint8_t> voteOnOffset(Device& device, const SlotTensors& tensors,
                                   const SpanLayout& layout, Span<const uint8_t> facts,
                                   LabelReading& reading);

/// Returns the vote of a label that equals the id at an offset from -1 to 2.
uint8_t voteFor(int64_t offset);

/// Returns the reading of a batch whose labels are set aside.
LabelReading notAligned(const Batch& batch, const Dialect& dialect, std::string origin,
                        std::string why);

}  // namespace batchscope::intake
