#include "kernels/chat/turns.h"

#include <algorithm>
#include <span>

#include "kernels/chat/measure.cuh"
#include "kernels/chat/tally.cuh"
#include "kernels/chat/walk.cuh"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::chat {
namespace {

int64_t sumOfBits(std::span<const int64_t> counts, uint32_t bits) {
  int64_t sum = 0;
  for (size_t bit = 0; bit < counts.size(); ++bit) {
    sum += (bits >> bit & 1U) != 0 ? counts[bit] : 0;
  }
  return sum;
}

void walkSequences(Device& device, const FoundMarkers& markers, const Grammar& grammar,
                   const intake::FoundSequences& sequences, FoundTurns& found) {
  const int64_t count = markers.cueSlots.size();
  const Buffer<Cue> cues(device, count);
  const Buffer<uint8_t> cueMarks = filledMarks(device, count, 0);
  const Buffer<uint32_t> flaws =
      filledMarks(device, bytesOfArray<uint32_t>(count), 0).as<uint32_t>();
  const Buffer<const Meaning> meanings = upload(device, grammar.meanings);
  const Buffer<const Gap> gaps = upload(device, grammar.gaps);
  const SightingReader reader{TextReader::of(markers.decoded), markers.cueSlots, markers.matches,
                              meanings};
  launch(device, sequences.count(),
         WalkSequences{{reader, gaps, grammar.traits, cues, cueMarks, flaws},
                       sequences.firstSlots,
                       sequences.lastSlots});
  found.cues = cues;
  found.cueMarks = cueMarks;
  found.flaws = flaws;
}

Buffer<const Turn> measureTurns(Device& device, const FoundTurns& found,
                                const MarkedList<uint8_t>::Roomy& openingCues) {
  const Buffer<Turn> turns(device, openingCues.indices.size());
  launch(device, turns.size(),
         MeasureTurns{found.marks, found.cues, found.cueMarks, openingCues.indices,
                      openingCues.count, turns});
  return turns;
}

Buffer<const uint32_t> findSigns(Device& device, Span<const int64_t> ids, const Grammar& grammar,
                                 const Training& training, const FoundTurns& found,
                                 Span<const int64_t> turnCount) {
  const intake::FoundSequences& sequences = training.sequences;
  const Buffer<uint32_t> signs =
      filledMarks(device, bytesOfArray<uint32_t>(found.turns.size()), 0).as<uint32_t>();
  const Buffer<const int64_t> stopIds = upload(device, grammar.stopIds);
  launch(device, sequences.count(),
         FindTurnSigns{.ids = ids,
                       .marks = found.marks,
                       .turns = found.turns,
                       .turnCount = turnCount,
                       .stopIds = stopIds,
                       .traits = grammar.traits,
                       .firstSlots = sequences.firstSlots,
                       .lastSlots = sequences.lastSlots,
                       .lengths = sequences.lengths,
                       .facts = sequences.facts,
                       .labels = training.labels,
                       .rowOffsets = training.rowOffsets,
                       .shift = training.shift,
                       .longest = training.longest,
                       .isPacked = training.isPacked,
                       .isRollout = training.isRollout,
                       .padId = training.padId,
                       .signs = signs});
  return signs;
}

TurnTally tallyOf(Device& device, const FoundTurns& found, Span<const int64_t> turnCount) {
  const Buffer<int64_t> sums = filled(device, int64_t{3} * roleCount, 0);
  launchShares(device, found.turns.size(), SumRoles{found.turns, turnCount, sums});
  const Fetch<int64_t> all(device, sums);
  const CountedMarks<uint32_t> signs(device, found.signs);
  const CountedMarks<uint32_t> flaws(device, found.flaws);

  TurnTally tally;
  for (int64_t role = 0; role < roleCount; ++role) {
    tally.roles.at(role) = {all[3 * role], all[3 * role + 1], all[3 * role + 2]};
  }
  for (size_t bit = 0; bit < tally.signs.size(); ++bit) {
    tally.signs.at(bit) = signs.count(1U << bit);
    tally.flaws.at(bit) = flaws.count(1U << bit);
  }
  return tally;
}

}  // namespace

int64_t TurnTally::withSigns(uint32_t bits) const {
  return sumOfBits(signs, bits);
}

int64_t TurnTally::withFlaws(uint32_t bits) const {
  return sumOfBits(flaws, bits);
}

void TurnTally::add(const TurnTally& other) {
  for (size_t role = 0; role < roles.size(); ++role) {
    roles.at(role).turns += other.roles.at(role).turns;
    roles.at(role).tokens += other.roles.at(role).tokens;
    roles.at(role).trained += other.roles.at(role).trained;
  }
  std::ranges::transform(signs, other.signs, signs.begin(), std::plus());
  std::ranges::transform(flaws, other.flaws, flaws.begin(), std::plus());
}

FoundTurns findTurns(Device& device, const FoundMarkers& markers, const Grammar& grammar,
                     const Training& training) {
  FoundTurns found{.marks = markers.decoded.marks, .cueSlots = markers.cueSlots};
  walkSequences(device, markers, grammar, training.sequences, found);
  const MarkedList<uint8_t> openings(device, found.cueMarks, Cue::OpensTurn | Cue::LeadsToTurn);
  const MarkedList<uint8_t>::Roomy openingCues = openings.indicesWithoutWaiting(device);
  found.turns = measureTurns(device, found, openingCues);
  found.signs = findSigns(device, markers.decoded.ids, grammar, training, found, openingCues.count);
  found.tally = tallyOf(device, found, openingCues.count);
  found.turns = found.turns.slice(0, openings.count());
  found.signs = found.signs.slice(0, openings.count());
  return found;
}

Buffer<const Tag> tagSlots(Device& device, const FoundTurns& found) {
  const int64_t slots = found.marks.size();
  const Buffer<const int64_t> countingCues = listMarked(device, found.cueMarks, Cue::Counts);
  const Buffer<int64_t> offsets(device, countingCues.size() + 2);
  launch(device, offsets.size(), OffsetsOfCues{found.cues, countingCues, slots, offsets});
  const Buffer<Tag> tags(device, slots);
  launchRagged(device, {offsets, slots}, TagSlots{found.marks, found.cues, countingCues, tags});
  return tags;
}

Buffer<const int64_t> listOffenders(Device& device, const FoundTurns& found, uint32_t signs,
                                    Offence offence) {
  const Buffer<uint8_t> flags = filledMarks(device, found.marks.size(), 0);
  launch(device, found.turns.size(),
         FlagOffenders{found.marks, found.turns, found.signs, signs, offence, flags});
  return listMarked(device, flags, 1);
}

Buffer<const int64_t> keepOutsideTurns(Device& device, const FoundTurns& found,
                                       Span<const int64_t> slots) {
  const Buffer<int64_t> kept(device, slots.size());
  launch(device, slots.size(), DropSlotsOfTurns{found.turns, slots, kept});
  return withoutNegatives(device, kept);
}

Buffer<const int64_t> dropStopLabels(Device& device, const FoundTurns& found,
                                     Span<const int64_t> labels, Span<const int64_t> stopIds,
                                     int64_t shift, Span<const int64_t> slots) {
  const Buffer<int64_t> kept(device, slots.size());
  launch(device, slots.size(), DropStopLabels{found.turns, labels, stopIds, shift, slots, kept});
  return withoutNegatives(device, kept);
}

}  // namespace batchscope::chat
