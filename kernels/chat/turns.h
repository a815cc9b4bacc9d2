#pragma once

// Finds the turns of a batch from its markers, and what each turn shows. Devices agree exactly.

#include <array>
#include <cstdint>

#include "kernels/chat/grammar.h"
#include "kernels/chat/markers.h"
#include "kernels/common/maybe_id.h"

namespace batchscope::chat {

/// What a cue is in its chat. Slots have 32 bits here and in a Turn, since intake allows no more.
struct Cue {
  enum : uint8_t {
    OpensTurn = 1,
    LeadsToTurn = 2,  ///< A turn opens right after its marker.
    Counts = 4,       ///< It is a marker of the family, or the start of a sequence.
    SharesLast = 8,

    // These are about the turn that it opens or leads to.
    OpensChat = 16,
    HasText = 32,
    IsDoubtful = 64,  ///< A flaw leaves in doubt where the turns of its chat lie.
  };

  int32_t begin = 0;
  int32_t end = 0;   ///< Its marker ends here.
  int32_t next = 0;  ///< The text after its marker ends here.
  Tag own{};
  Tag after{};
};

struct Turn {
  static constexpr int32_t none = -1;

  int32_t begin = 0;
  int32_t end = 0;
  int32_t headerEnd = 0;  ///< It is `begin` in a turn that has no header.
  /// This is the first token that is neither white space, nor part of an empty or an untrained
  /// thinking block.
  int32_t firstText = none;
  int32_t lastText = none;
  int32_t stop = none;

  // These count what the role says, from its first text on, and an answer's stop token.
  int32_t tokens = 0;
  int32_t trained = 0;

  // These leave out white space and added tokens, which trainers treat as they like.
  int32_t words = 0;
  int32_t trainedWords = 0;
  int32_t leadingWords = 0;  ///< These come before the first trained token.

  int32_t lost = 0;  ///< So many tokens from `firstText` on come before the first trained one.
  Role role = Role::None;
  uint8_t cueMarks = 0;
  bool trainsText = false;
  bool hasBody = false;  ///< It holds more than thinking.

  BATCHSCOPE_KERNEL bool has(int cueMark) const { return (cueMarks & cueMark) != 0; }

  BATCHSCOPE_KERNEL bool hasHeader() const { return headerEnd > begin; }

  BATCHSCOPE_KERNEL bool isPrompt() const { return role != Role::Assistant && role != Role::Other; }
};

struct RoleCount {
  int64_t turns = 0;
  int64_t tokens = 0;
  int64_t trained = 0;
};

/// The sums over a batch. Those of its parts add up to them.
struct TurnTally {
  std::array<RoleCount, roleCount> roles{};
  std::array<int64_t, 32> signs{};  ///< So many turns have each bit of TurnSign.
  std::array<int64_t, 32> flaws{};

  const RoleCount& of(Role role) const { return roles.at(static_cast<size_t>(role)); }

  /// Adds up the counts of these bits.
  int64_t withSigns(uint32_t bits) const;
  int64_t withFlaws(uint32_t bits) const;

  void add(const TurnTally& other);
};

/// What the judging of turns needs to know of a batch, besides its text.
struct Training {
  const intake::FoundSequences& sequences;
  Span<const int64_t> labels;  ///< It is empty if the batch has none.
  Span<const int64_t> rowOffsets;
  int64_t shift = 0;
  int64_t tokens = 0;
  int64_t longest = 0;  ///< A sequence of this length may have been cut to it.
  bool isPacked = false;
  bool isRollout = false;
  MaybeId padId;
};

struct FoundTurns {
  Buffer<const uint8_t> marks;  ///< Each slot has a TokenMark.

  // Each of these has an entry for each cue.
  Buffer<const int64_t> cueSlots;
  Buffer<const Cue> cues;
  Buffer<const uint8_t> cueMarks;
  Buffer<const uint32_t> flaws;

  Buffer<const Turn> turns;      ///< They are in rising order, and do not overlap.
  Buffer<const uint32_t> signs;  ///< Each turn has a TurnSign.
  TurnTally tally;
};

FoundTurns findTurns(Device& device, const FoundMarkers& markers, const Grammar& grammar,
                     const Training& training);

/// Returns a Tag for each slot.
Buffer<const Tag> tagSlots(Device& device, const FoundTurns& found);

/// Which tokens of a turn show its fault.
enum class Offence : uint8_t { TrainedText, UntrainedText, FirstText, Stop, LastText, Header };

/// Lists those tokens of the turns that have any of the signs, in rising order. Each such turn has
/// at least one.
Buffer<const int64_t> listOffenders(Device& device, const FoundTurns& found, uint32_t signs,
                                    Offence offence);

/// Returns the slots that neither lie in a turn nor follow right after one. `slots` must be in
/// rising order.
Buffer<const int64_t> keepOutsideTurns(Device& device, const FoundTurns& found,
                                       Span<const int64_t> slots);

/// Returns these slots of labels, without those whose label is a stop id at the end of an answer.
/// Such a label stops an answer that has no stop token of its own, or whose stop token is a header.
Buffer<const int64_t> dropStopLabels(Device& device, const FoundTurns& found,
                                     Span<const int64_t> labels, Span<const int64_t> stopIds,
                                     int64_t shift, Span<const int64_t> slots);

}  // namespace batchscope::chat
