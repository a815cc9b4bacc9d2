#pragma once

// Adds up what the turns show, and finds the tokens that show it.

#include <cstdint>

#include "kernels/chat/signs.cuh"
#include "kernels/device/launch_shares.h"

namespace batchscope::chat {

/// Runs over the turns, and adds to the three sums of each role.
struct SumRoles {
  static constexpr int itemsPerThread = 8;
  static constexpr int weight = 4 * roleCount;

  Span<const Turn> turns;
  Span<const int64_t> turnCount;  ///< `turns` may have room for more.
  Span<int64_t> sums;

  BATCHSCOPE_KERNEL void operator()(Share share) const {
    share.end = lesser(share.end, turnCount[0]);
    for (int64_t role = 0; role < roleCount; ++role) {
      RoleCount count;
      share.forEach([&](int64_t index) {
        const int32_t own = static_cast<int64_t>(turns[index].role) == role ? 1 : 0;
        count.turns += own;
        count.tokens += int64_t{own} * turns[index].tokens;
        count.trained += int64_t{own} * turns[index].trained;
      });
      if (count.turns > 0) {
        atomically<Atomic::Add>(sums[3 * role], count.turns);
        atomically<Atomic::Add>(sums[3 * role + 1], count.tokens);
        atomically<Atomic::Add>(sums[3 * role + 2], count.trained);
      }
    }
  }
};

/// Runs over the turns. The flags start as 0.
struct FlagOffenders {
  static constexpr int weight = 16;

  Span<const uint8_t> marks;
  Span<const Turn> turns;
  Span<const uint32_t> signs;
  uint32_t wanted;
  Offence offence;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const Turn& turn = turns[index];
    if ((signs[index] & wanted) == 0 || flagText(turn)) {
      return;
    }
    const int64_t slot = slotOf(turn);
    raiseFlag(flags[slot == Turn::none ? turn.begin : lesser(slot, flags.size() - 1)]);
  }

  /// Flags the trained or the untrained text of a turn, if that is the offence. Returns whether it
  /// flagged any slot.
  BATCHSCOPE_KERNEL bool flagText(const Turn& turn) const {
    if (offence != Offence::TrainedText && offence != Offence::UntrainedText) {
      return false;
    }
    const int trained = offence == Offence::TrainedText ? TokenMark::Trained : 0;
    bool hasAny = false;
    for (int64_t slot = turn.headerEnd; slot <= turn.lastText; ++slot) {
      if ((marks[slot] & (TokenMark::NoText | TokenMark::Trained)) == trained) {
        raiseFlag(flags[slot]);
        hasAny = true;
      }
    }
    return hasAny;
  }

  BATCHSCOPE_KERNEL int64_t slotOf(const Turn& turn) const {
    switch (offence) {
      case Offence::FirstText:
        return turn.lost > 0 ? turn.firstText : turn.headerEnd;
      case Offence::Stop:
        return turn.stop == Turn::none ? turn.end : turn.stop;
      case Offence::Header:
        return turn.begin;
      case Offence::TrainedText:
      case Offence::UntrainedText:
      case Offence::LastText:
        break;
    }
    return turn.lastText;
  }
};

/// Writes each slot, or -1 for one that lies in a turn or follows right after one.
struct DropSlotsOfTurns {
  static constexpr int weight = 32;

  Span<const Turn> turns;
  Span<const int64_t> slots;
  Span<int64_t> kept;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t before = turnsBefore(turns, slots[index] + 1);
    kept[index] = before > 0 && slots[index] <= turns[before - 1].end ? -1 : slots[index];
  }
};

/// Writes each slot, or -1 for one whose label is a stop id that ends an answer.
struct DropStopLabels {
  static constexpr int weight = 32;

  Span<const Turn> turns;
  Span<const int64_t> labels;
  Span<const int64_t> stopIds;
  int64_t shift;
  Span<const int64_t> slots;
  Span<int64_t> kept;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t token = slots[index] + shift;
    const int64_t before = turnsBefore(turns, token);
    kept[index] = slots[index];
    if (before > 0 && isAmong(stopIds, labels[slots[index]])) {
      const Turn& turn = turns[before - 1];
      const int64_t stop = turn.stop == Turn::none ? turn.end : turn.stop;
      kept[index] = turn.role == Role::Assistant && token == stop ? -1 : slots[index];
    }
  }
};

}  // namespace batchscope::chat
