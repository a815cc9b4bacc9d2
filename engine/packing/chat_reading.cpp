#include "engine/packing/chat_reading.h"

#include "engine/chat/declarations.h"
#include "engine/intake/chunk.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {
namespace {

/// The last rank's two chunks lie side by side, so only their first position gives them away.
bool goesOnFromElsewhere(Device& device, const intake::Collated& batch) {
  return !batch.tensors.positions.empty() &&
         downloadOne(device, batch.tensors.positions.span(), 0) > intake::greatestBase &&
         downloadOne(device, batch.sequences.firstSlots.span(), 0) == 0;
}

}  // namespace

bool mayHoldChats(const intake::Batch& stored, const intake::Collated& batch) {
  return stored.lexicon && batch.fields.ids != nullptr && batch.task.task != intake::Task::Masked &&
         batch.task.task != intake::Task::Seq2seq;
}

bool areChatsStated(const Settings& settings) {
  return settings.text(chat::familyOption) != "none" &&
         (settings.has(chat::familyOption) || settings.has(chat::policyOption) ||
          settings.has(chat::markerOption));
}

ChatReading readChats(Device& device, const intake::Batch& stored, const intake::Collated& batch) {
  if (!mayHoldChats(stored, batch) || batch.shard.count > 1 || batch.sequences.count() == 0) {
    return {};
  }
  if (!stored.chunk && goesOnFromElsewhere(device, batch)) {
    return {.isSlice = true};
  }
  const Settings& settings = stored.settings;
  const int64_t shift = batch.labels.shift();
  const chat::FoundMarkers markers =
      chat::findMarkers(device, stored.lexicon->alphabetFor(settings), batch.layout.rows,
                        batch.tensors.ids, batch.sequences.facts, shift);
  const intake::Whole* whole = stored.whole();
  const chat::Training training{
      .sequences = batch.sequences,
      .labels = batch.tensors.labels,
      .rowOffsets = batch.layout.rows.offsets,
      .shift = shift,
      .tokens = reduce(device, batch.sequences.lengths, Reduction::Sum),
      .longest = whole != nullptr ? whole->conventions.longest
                                  : reduce(device, batch.sequences.lengths, Reduction::Max),
      .isPacked = batch.dialect->isPacked,
      .isRollout = batch.task.task == intake::Task::Rollout,
      .padId = settings.integerIfAny(options::padId)};
  ChatReading reading{.marks = markers.decoded.marks, .sighted = markers.sighted};
  if (whole == nullptr) {
    reading.chats = findChats(device, *stored.lexicon, settings, markers, training);
  } else if (const std::optional<chat::Choice>& choice = whole->conventions.chats) {
    reading.chats = findChatsAs(device, *choice, settings, markers, training);
  }
  return reading;
}

}  // namespace batchscope::packing
