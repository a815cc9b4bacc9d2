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

Buffer<const Turn> measureTurns(Device& device, const FoundTurns& found) {
  const Buffer<const int64_t> openingCues =
      listMarked(device, found.cueMarks, Cue::OpensTurn | Cue::LeadsToTurn);
  const Buffer<Turn> turns(device, openingCues.size());
  launch(device, turns.size(),
         MeasureTurns{found.marks, found.cues, found.cueMarks, openingCues, turns});
  return turns;
}

Buffer<const uint32_t> findSigns(Device& device, Span<const int64_t> ids, const Grammar& grammar,
                                 const Training& training, const FoundTurns& found) {
  const intake::FoundSequences& sequences = training.sequences;
  const Buffer<uint32_t> signs(device, found.turns.size());
  const Buffer<const int64_t> stopIds = upload(device, grammar.stopIds);
  launch(device, sequences.count(),
         FindTurnSigns{.ids = ids,
                       .marks = found.marks,
                       .turns = found.turns,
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

TurnTally tallyOf(Device& device, const FoundTurns& found) {
  TurnTally tally;
  constexpr int64_t firstSign = int64_t{3} * roleCount;
  const int64_t firstFlaw = firstSign + std::ssize(tally.signs);
  const Buffer<int64_t> sums = filled(device, firstFlaw + std::ssize(tally.flaws), 0);
  const int64_t tiles = divideRoundingUp(found.turns.size(), itemsPerTally);
  launch(device, tiles * roleCount, SumRoles{found.turns, sums});
  launch(device, tiles, CountEachBit{found.signs, firstSign, sums});
  launch(device, divideRoundingUp(found.flaws.size(), itemsPerTally),
         CountEachBit{found.flaws, firstFlaw, sums});

  const HostArray<int64_t> all = sums.download(device);
  for (int64_t role = 0; role < roleCount; ++role) {
    tally.roles.at(role) = {all[3 * role], all[3 * role + 1], all[3 * role + 2]};
  }
  std::copy(all.begin() + firstSign, all.begin() + firstFlaw, tally.signs.begin());
  std::copy(all.begin() + firstFlaw, all.end(), tally.flaws.begin());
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
  found.turns = measureTurns(device, found);
  found.signs = findSigns(device, markers.decoded.ids, grammar, training, found);
  found.tally = tallyOf(device, found);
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
