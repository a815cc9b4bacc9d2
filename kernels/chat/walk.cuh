#pragma once

// Follows the markers of a sequence in their order, and says what each one is. What a marker means
// depends on those before it, so one item takes a whole sequence. It visits markers, not tokens.

#include <cstdint>

#include "kernels/chat/form.cuh"
#include "kernels/chat/turns.h"

namespace batchscope::chat {

class Walk {
 public:
  BATCHSCOPE_KERNEL Walk(const WalkTables& tables, int64_t firstCue)
      : tables_(tables), form_(tables), cue_(firstCue), turnCue_(firstCue), firstCue_(firstCue) {}

  /// Takes a sequence's next cue. `next` is the one after it, or else the end of the sequence.
  BATCHSCOPE_KERNEL void take(int64_t cue, Sighting seen, const Sighting& next) {
    const bool isFirst = cue == firstCue_;
    if (seen.meaning.acts == 0) {
      form_.passForeign(cue, seen, last_);
    }
    if (seen.meaning.acts == 0 || isQuoted(seen)) {
      if (!isFirst) {
        return;
      }
      seen = {seen.begin, seen.begin};
    }
    if (!isFirst) {
      passTextBefore(seen);
    }
    cue_ = cue;
    tables_.cues[cue] = {static_cast<int32_t>(greater(seen.begin, last_.end)),
                         static_cast<int32_t>(seen.end)};
    tables_.cueMarks[cue] = Cue::Counts | bitsIf(seen.sharesLast, Cue::SharesLast);
    takeMarker(seen, next);
    if (seen.meaning.hasToken && !seen.isToken && hasTurns_) {
      form_.noteDoubt(cue, Flaw::Spelled);
    }
    markDoubt();
    last_ = seen;
  }

  /// `end` stands for the end of the sequence.
  BATCHSCOPE_KERNEL void finish(const Sighting& end) {
    passTextBefore(end);
    dropEmptyTurn();
    markDoubt();
  }

 private:
  enum class Place : uint8_t {
    Outside,
    Started,  ///< It is after a BOS.
    Header,
    Turn,
    Stopped,
    Paused,  ///< It is after a tool's result, where an answer may go on with no header.
  };

  BATCHSCOPE_KERNEL bool isInTurn() const {
    return place_ == Place::Header || place_ == Place::Turn;
  }

  BATCHSCOPE_KERNEL bool isInAnswer() const { return isInTurn() && role_ == Role::Assistant; }

  BATCHSCOPE_KERNEL bool hasText() const {
    return (tables_.cueMarks[turnCue_] & Cue::HasText) != 0;
  }

  /// System text that has no header may speak of the tags of thinking and of tools.
  BATCHSCOPE_KERNEL bool isQuoted(const Sighting& seen) const {
    return !isInChat_ && !seen.does(Act::Header | Act::Stop | Act::Start | Act::Eos | Act::Bos);
  }

  BATCHSCOPE_KERNEL bool opensBareResult(const Sighting& seen) const {
    return seen.does(Act::OpensResult) && place_ == Place::Stopped && role_ == Role::Assistant &&
           tables_.traits.mayLackStop(Role::Tool);
  }

  /// A model stops at any EOS, whatever its family's stop token is.
  BATCHSCOPE_KERNEL static bool stops(const Sighting& seen) {
    return seen.does(Act::Stop | Act::Eos);
  }

  BATCHSCOPE_KERNEL bool endsDocument(const Sighting& seen) const {
    return seen.does(Act::Eos) && !seen.does(Act::Stop) && !tables_.traits.endsTurnsInEos;
  }

  /// Returns whether a question, or the answer to one, has opened and has no text yet.
  BATCHSCOPE_KERNEL bool awaitsText() const {
    return isInTurn() && !hasText() &&
           (role_ == Role::User || (role_ == Role::Assistant && roleBefore_ == Role::User));
  }

  BATCHSCOPE_KERNEL void tag(Part own, Part after) const {
    tables_.cues[cue_].own = {role_, own};
    tables_.cues[cue_].after = {role_, after};
  }

  BATCHSCOPE_KERNEL void markDoubt() const {
    if (form_.isDoubtful() && hasTurns_) {
      tables_.cueMarks[turnCue_] |= Cue::IsDoubtful;
    }
  }

  BATCHSCOPE_KERNEL void noteText() {
    tables_.cueMarks[turnCue_] |= Cue::HasText;
    form_.passText(part_);
  }

  /// Opens a turn at the present cue, or after its marker.
  BATCHSCOPE_KERNEL void openTurn(Role role, int where, bool opensChat) {
    if (!hasTurns_) {
      form_.openFirstTurn(firstCue_, hasStart_);
    }
    if (opensChat && hasTurns_) {
      form_.openChat();
    }
    tables_.cueMarks[cue_] |= static_cast<uint8_t>(where | (opensChat ? Cue::OpensChat : 0));
    turnCue_ = cue_;
    roleBefore_ = role_;
    role_ = role;
    part_ = Part::Body;
    place_ = Place::Turn;
    hasTurns_ = true;
    isInChat_ = true;
    followsStop_ = false;
    form_.openTurn();
  }

  BATCHSCOPE_KERNEL void openTurnWithoutHeader(Role role, bool opensChat) {
    openTurn(role, Cue::LeadsToTurn, opensChat);
    headerRole_ = Role::None;
    tables_.cues[cue_].after = {role, Part::Body};
  }

  /// A header that has only stopped an answer opens no turn.
  BATCHSCOPE_KERNEL void dropEmptyTurn() {
    if (isInTurn() && followsStop_ && !hasText()) {
      tables_.cueMarks[turnCue_] &= static_cast<uint8_t>(~Cue::LeadsToTurn);
      role_ = Role::Assistant;
      headerRole_ = Role::None;
      tables_.cues[turnCue_].after = {role_, Part::Between};
      place_ = Place::Stopped;
      form_.allowAnyGap();
    }
  }

  /// Settles what the text between the last marker and this one is.
  BATCHSCOPE_KERNEL void passTextBefore(const Sighting& seen) {
    Cue& cue = tables_.cues[cue_];
    cue.next = static_cast<int32_t>(greater(seen.begin, last_.end));
    if (cue.own.part == Part::Header) {
      while (cue.end < cue.next && tables_.reader.text.has(cue.end, TokenMark::Blank)) {
        ++cue.end;
      }
    }
    const bool isText = tables_.reader.hasTextBetween(last_, seen);
    const bool goesOn = seen.does(Act::OpensThinking | Act::ClosesThinking | Act::OpensCall);
    if (place_ == Place::Paused && (isText || (goesOn && !seen.does(Act::Header)))) {
      openTurnWithoutHeader(Role::Assistant, false);
    } else if (isText && isPreambleBefore(seen)) {
      openTurnWithoutHeader(Role::System, true);
    } else if (isText && place_ == Place::Stopped) {
      form_.passStrayText(cue_, role_, last_, seen);
    } else if (!hasTurns_ && hasWordsBefore(seen)) {
      form_.passLeadingText(true);
    }
    if (isText && place_ == Place::Turn) {
      noteText();
    }
    if (isInAnswer() && (stops(seen) || seen.begin == seen.end)) {
      form_.endAnswerText(seen);
    }
  }

  /// Added tokens do not count, since they may be padding that no mask hides.
  BATCHSCOPE_KERNEL bool hasWordsBefore(const Sighting& seen) const {
    return tables_.reader.hasOtherThan(TokenMark::Blank | TokenMark::Added, last_.end, seen.begin);
  }

  BATCHSCOPE_KERNEL bool isPreambleBefore(const Sighting& seen) const {
    const Traits& traits = tables_.traits;
    if (!seen.isKnownHeader() || isInTurn()) {
      return false;
    }
    // Some templates of any family leave the system text bare. The rest of a turn has a stop.
    if (!traits.hasPreamble) {
      return !hasTurns_ && seen.meaning.role == Role::User && !traits.hasStoppingHeaders &&
             hasWordsBefore(seen);
    }
    return traits.isPlain || place_ == Place::Started ||
           (place_ == Place::Outside && seen.meaning.role == Role::User);
  }

  BATCHSCOPE_KERNEL void takeMarker(const Sighting& seen, const Sighting& next) {
    if (isInTurn() && stops(seen) && !seen.does(Act::Header)) {
      takeStop(seen);
    } else if (seen.does(Act::Start | Act::Bos) && !seen.isKnownHeader()) {
      takeStart(seen, next);
    } else if (seen.does(Act::Header)) {
      takeHeader(seen, next);
    } else if (opensBareResult(seen)) {
      openTurn(Role::Tool, Cue::OpensTurn, false);
      headerRole_ = Role::Tool;
      tag(Part::Header, Part::Body);
    } else if (seen.does(Act::Resume) && role_ == Role::Tool) {
      tag(Part::Stop, Part::Between);
      place_ = Place::Paused;
    } else if (isInTurn()) {
      takeWithinTurn(seen);
    } else {
      takeStray(seen);
    }
  }

  BATCHSCOPE_KERNEL void takeStop(const Sighting& seen) {
    const bool wasDropped = followsStop_ && !hasText();
    dropEmptyTurn();
    if (isInAnswer()) {
      form_.stopAnswer(part_);
    }
    tag(wasDropped ? Part::Between : Part::Stop, Part::Between);
    place_ = Place::Stopped;
    if (endsDocument(seen)) {
      leaveChat(Place::Outside);
    }
  }

  BATCHSCOPE_KERNEL void takeStart(const Sighting& seen, const Sighting& next) {
    dropEmptyTurn();
    if (tables_.traits.repeatsBos && place_ == Place::Stopped) {
      tag(Part::Between, Part::Between);
      form_.allowAnyGap();
      return;
    }
    const bool leadsToChat = next.does(Act::Header) && !next.does(Act::Stop) &&
                             (next.meaning.role != Role::Assistant || role_ != Role::User);
    if (awaitsText() && (leadsToChat || (tables_.traits.hasPreamble && role_ == Role::User))) {
      form_.noteDoubt(cue_, Flaw::Twice);
      tag(part_, part_);
    } else if (isInTurn() && !leadsToChat && seen.does(Act::Bos) &&
               (!hasText() || next.begin < next.end)) {
      form_.noteDoubt(cue_, Flaw::BosInside);
      tag(part_, part_);
    } else {
      leaveChat(Place::Started);
      hasStart_ = true;
      form_.passLeadingText(false);
    }
  }

  BATCHSCOPE_KERNEL void leaveChat(Place place) {
    place_ = place;
    role_ = Role::None;
    headerRole_ = Role::None;
    isInChat_ = false;
    tables_.cues[cue_].after = {};
  }

  BATCHSCOPE_KERNEL void takeHeader(const Sighting& seen, const Sighting& next) {
    const Role named = seen.meaning.role;
    if (named != Role::Assistant) {
      dropEmptyTurn();
    }
    const bool holdsResult = (named == Role::User || named == Role::System) &&
                             next.does(Act::OpensResult) &&
                             !tables_.reader.hasTextBetween(seen, next);
    const Role role = holdsResult ? Role::Tool : named;
    const bool stopsAnswer = isInAnswer() && seen.does(Act::Stop);
    // A header stands where the text of a turn should, as when a template is applied to its output.
    const bool isNested = (awaitsText() && (named == Role::System || named == Role::User)) ||
                          (isInAnswer() && !hasText() && named == Role::Assistant);
    const bool opensChat = !isInChat_ || (role == Role::System && role_ == Role::Assistant &&
                                          !seen.does(Act::Aside) && !isNested);
    if (stopsAnswer) {
      form_.stopAnswer(part_);
    } else if (isInTurn()) {
      form_.leaveUnclosed(cue_, role_, isNested, named);
    } else if (place_ == Place::Stopped && !opensChat) {
      form_.passGap(cue_, last_, seen);
    }
    if (named == Role::User && headerRole_ == Role::User && role == role_) {
      form_.note(cue_, Flaw::TwoUsers);
    }
    markDoubt();

    hasStart_ = hasStart_ || seen.does(Act::Bos);
    openTurn(role, stopsAnswer ? Cue::LeadsToTurn : Cue::OpensTurn, opensChat);
    headerRole_ = named;
    followsStop_ = stopsAnswer;
    place_ = tables_.traits.hasHeaderEnd && role != Role::Other ? Place::Header : Place::Turn;
    takeWithinHeader(seen);
    if (stopsAnswer) {
      tables_.cues[cue_].own = {Role::Assistant, Part::Stop};
    }
  }

  /// A header may name the part that follows it, as a channel does.
  BATCHSCOPE_KERNEL void takeWithinHeader(const Sighting& seen) {
    if (role_ == Role::Assistant && seen.does(Act::OpensThinking | Act::OpensCall)) {
      part_ = seen.does(Act::OpensThinking) ? Part::Thinking : Part::Call;
    }
    place_ = seen.does(Act::EndsHeader) ? Place::Turn : place_;
    tag(Part::Header, place_ == Place::Header ? Part::Header : part_);
  }

  BATCHSCOPE_KERNEL void takeWithinTurn(const Sighting& seen) {
    const bool isThinking = part_ == Part::Thinking;
    if (place_ == Place::Header) {
      takeWithinHeader(seen);
    } else if (role_ == Role::Assistant && seen.does(Act::OpensThinking)) {
      form_.openThinking(cue_, isThinking);
      part_ = Part::Thinking;
      tag(Part::Thinking, part_);
    } else if (role_ == Role::Assistant && seen.does(Act::ClosesThinking)) {
      form_.closeThinking(cue_, isThinking);
      part_ = Part::Body;
      tag(Part::Thinking, part_);
    } else if (role_ == Role::Assistant && !isThinking &&
               seen.does(Act::OpensCall | Act::ClosesCall)) {
      part_ = seen.does(Act::OpensCall) ? Part::Call : Part::Body;
      tag(Part::Call, part_);
      noteText();
    } else {
      tag(part_, part_);
      noteText();
    }
  }

  /// Takes a marker that stands in no turn. An EOS there ends the chat, unless it stops an answer
  /// that was paused for a tool's result.
  BATCHSCOPE_KERNEL void takeStray(const Sighting& seen) {
    if (place_ == Place::Stopped && !seen.does(Act::Eos)) {
      form_.note(cue_, Flaw::Between);
    }
    tag(Part::Between, Part::Between);
    if (place_ == Place::Paused && stops(seen)) {
      place_ = Place::Stopped;
    } else if (seen.does(Act::Eos)) {
      leaveChat(Place::Outside);
      if (endsDocument(seen)) {
        form_.passLeadingText(false);
      }
    }
  }

  const WalkTables& tables_;
  FormJudge form_;
  Sighting last_;  ///< It is the last cue that counted, whose index is `cue_`.
  int64_t cue_;
  int64_t turnCue_;
  int64_t firstCue_;
  Place place_ = Place::Outside;
  Role role_ = Role::None;
  Role roleBefore_ = Role::None;
  Role headerRole_ = Role::None;  ///< A tool's result may stand under a user's header.
  Part part_ = Part::Body;
  bool hasStart_ = false;
  bool hasTurns_ = false;
  bool isInChat_ = false;
  bool followsStop_ = false;  ///< The turn's header is the stop token of the answer before it.
};

/// Runs over the sequences. The marks and flaws of all cues start as 0.
struct WalkSequences {
  static constexpr int weight = 1024;

  WalkTables tables;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lastSlots;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const SightingReader& reader = tables.reader;
    const Sighting end{lastSlots[sequence] + 1, lastSlots[sequence] + 1};
    const int64_t first = lastAtMost(reader.cueSlots, firstSlots[sequence]);
    const int64_t last = lastAtMost(reader.cueSlots, lastSlots[sequence]);

    Walk walk(tables, first);
    Sighting next = reader.at(first);
    for (int64_t cue = first; cue <= last;) {
      const Sighting seen = next;
      const int64_t taken = cue;
      // A marker may have another within it, which is then no marker.
      do {
        next = ++cue <= last ? reader.at(cue) : end;
      } while (cue <= last && seen.meaning.acts != 0 && next.beginsWithin(seen));
      walk.take(taken, seen, next);
    }
    walk.finish(end);
  }
};

}  // namespace batchscope::chat
