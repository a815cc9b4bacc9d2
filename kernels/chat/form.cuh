#pragma once

// Judges the form of a sequence's chats, while a Walk tells it what it passes.

#include <cstdint>

#include "kernels/chat/sightings.cuh"
#include "kernels/chat/turns.h"

namespace batchscope::chat {

/// What the walks over all sequences read and write.
struct WalkTables {
  SightingReader reader;
  Span<const Gap> gaps;
  Traits traits;
  Span<Cue> cues;
  Span<uint8_t> cueMarks;
  Span<uint32_t> flaws;
};

class FormJudge {
 public:
  BATCHSCOPE_KERNEL explicit FormJudge(const WalkTables& tables) : tables_(tables) {}

  /// Returns whether a flaw leaves in doubt where the turns of the present chat lie.
  BATCHSCOPE_KERNEL bool isDoubtful() const { return isDoubtful_; }

  /// Notes a flaw, unless an earlier one explains it, or the family is too loose to have it.
  BATCHSCOPE_KERNEL void note(int64_t cue, uint32_t flaw) const {
    if (!isDoubtful_ && !tables_.traits.isPlain) {
      tables_.flaws[cue] |= flaw;
    }
  }

  BATCHSCOPE_KERNEL void noteDoubt(int64_t cue, uint32_t flaw) {
    if (!isDoubtful_) {
      tables_.flaws[cue] = flaw;
    }
    isDoubtful_ = true;
  }

  BATCHSCOPE_KERNEL void openChat() {
    isDoubtful_ = false;
    hasGap_ = false;
  }

  BATCHSCOPE_KERNEL void openTurn() {
    thinking_ = {};
    isGapFree_ = false;
  }

  BATCHSCOPE_KERNEL void passLeadingText(bool isPartOfChat) { opensMidTurn_ = isPartOfChat; }

  BATCHSCOPE_KERNEL void openFirstTurn(int64_t firstCue, bool hasStart) const {
    if (opensMidTurn_ || !hasStart) {
      note(firstCue, opensMidTurn_ ? Flaw::MidTurn : Flaw::NoStart);
    }
  }

  /// A header of the role `next` has come while a turn is open.
  BATCHSCOPE_KERNEL void leaveUnclosed(int64_t cue, Role open, bool isNested, Role next) {
    if (tables_.traits.isPlain || next == Role::Other) {
      return;
    }
    if (isNested) {
      noteDoubt(cue, Flaw::Twice);
    } else if (open == Role::User && !tables_.traits.mayLackStop(open)) {
      noteDoubt(cue, next == Role::Assistant ? Flaw::Between : Flaw::Twice);
    }
  }

  BATCHSCOPE_KERNEL void allowAnyGap() { isGapFree_ = true; }

  /// Judges the white space between a stop and a header. Where a family allows a line end or none,
  /// a chat must keep to one of them.
  BATCHSCOPE_KERNEL void passGap(int64_t cue, const Sighting& stop, const Sighting& header) {
    if (isGapFree_ || tables_.gaps.empty()) {
      return;
    }
    const Gap gap = tables_.reader.gapBetween(stop, header, tables_.traits.addsSpaces);
    bool isAllowed = false;
    for (int64_t index = 0; index < tables_.gaps.size(); ++index) {
      isAllowed = isAllowed || tables_.gaps[index].bytes == gap.bytes;
    }
    const bool endsLine = (gap.bytes & UINT8_MAX) == '\n';
    if (!isAllowed || (hasGap_ && endsLine != gapsEndLines_)) {
      note(cue, Flaw::Between);
    }
    gapsEndLines_ = hasGap_ ? gapsEndLines_ : endsLine;
    hasGap_ = true;
  }

  /// Judges text after a stop. It may be padding, a header that was cut off, or the next document.
  BATCHSCOPE_KERNEL void passStrayText(int64_t cue, Role last, const Sighting& stop,
                                       const Sighting& next) {
    const bool isDocument =
        last == Role::Assistant && stop.does(Act::Eos) && !next.does(Act::Header);
    const bool mayBeHeader = next.begin == next.end && next.begin - stop.end < longestHeader;
    const bool isCutHeader = mayBeHeader && tables_.reader.opensLikeMarker(stop.end, next.begin);
    if (!isDocument && !isCutHeader &&
        tables_.reader.hasOtherThan(TokenMark::NoText, stop.end, next.begin)) {
      note(cue, Flaw::Between);
      isGapFree_ = true;
    }
  }

  BATCHSCOPE_KERNEL void passText(Part part) {
    thinking_.hasText = thinking_.hasText || part == Part::Thinking;
    thinking_.followsBody = thinking_.followsBody || part != Part::Thinking;
  }

  /// An answer may speak of these tags, so only those that lead it are judged.
  BATCHSCOPE_KERNEL void openThinking(int64_t cue, bool isOpen) {
    if (thinking_.followsBody) {
      return;
    }
    if (isOpen ? !thinking_.hasText : thinking_.wasClosed) {
      note(cue, Flaw::DoubledThinking);
      thinking_.followsBody = true;
    } else if (!isOpen) {
      thinking_.opener = cue;
    }
  }

  /// A template may add an empty block to an answer that closes its own thinking.
  BATCHSCOPE_KERNEL void closeThinking(int64_t cue, bool isOpen) {
    if (!isOpen && thinking_.wasEmpty) {
      note(cue, Flaw::DoubledThinking);
    }
    thinking_.wasEmpty = !thinking_.wasClosed && !thinking_.hasText && !thinking_.followsBody;
    thinking_.wasClosed = true;
    thinking_.opener = noCue;
  }

  BATCHSCOPE_KERNEL void stopAnswer(Part part) const {
    if (part == Part::Thinking && thinking_.opener != noCue) {
      note(thinking_.opener, Flaw::OpenThinking);
    }
  }

  /// Looks at a cue that is no marker of this family. Text may quote any marker, so those of
  /// another family count only if they form a chat: a prompt's header near the start of a text, and
  /// later an answer's header.
  BATCHSCOPE_KERNEL void passForeign(int64_t cue, const Sighting& seen, const Sighting& last) {
    if (seen.isToken) {
      return;
    }
    if ((seen.meaning.foreignAnswers & foreignPrompts_) != 0) {
      noteDoubt(cue, Flaw::Foreign);
    }
    if (seen.meaning.foreignPrompts != 0 && seen.begin - last.end <= longestHeader) {
      const int before = tables_.reader.byteBefore(seen.begin, seen.firstByte);
      foreignPrompts_ |= before == '\n' || before == '>' ? seen.meaning.foreignPrompts : 0;
    }
    if (seen.meaning.isForeignStop) {
      foreignStop_ = cue;
      foreignStopEnd_ = seen.end;
    }
  }

  /// An answer that ends in another family's stop was written for that family.
  BATCHSCOPE_KERNEL void endAnswerText(const Sighting& end) {
    if (foreignStop_ != noCue &&
        !tables_.reader.hasOtherThan(TokenMark::Blank, foreignStopEnd_, end.begin)) {
      noteDoubt(foreignStop_, Flaw::Foreign);
    }
    foreignStop_ = noCue;
  }

 private:
  static constexpr int64_t noCue = -1;
  /// A header that is spelled in pieces takes at most this many tokens.
  static constexpr int64_t longestHeader = 16;

  struct Thinking {
    int64_t opener = noCue;
    bool hasText = false;
    bool followsBody = false;
    bool wasClosed = false;
    bool wasEmpty = false;
  };

  const WalkTables& tables_;
  Thinking thinking_;
  int64_t foreignStop_ = noCue;
  int64_t foreignStopEnd_ = 0;
  uint32_t foreignPrompts_ = 0;
  bool isDoubtful_ = false;
  bool opensMidTurn_ = false;
  bool isGapFree_ = false;
  bool hasGap_ = false;
  bool gapsEndLines_ = false;
};

}  // namespace batchscope::chat
