#include "engine/packing/chat_reading.h"

#include "engine/chat/declarations.h"
#include "engine/intake/chunk.h"

namespace batchscope::packing {

bool mayHoldChats(const intake::Batch& stored, const intake::Collated& batch) {
  return stored.lexicon && batch.fields.ids != nullptr && batch.task.task != intake::Task::Masked &&
         batch.task.task != intake::Task::Seq2seq;
}

bool areChatsStated(const Settings& settings) {
  return settings.text(chat::familyOption) != "none" &&
         (settings.has(chat::familyOption) || settings.has(chat::policyOption) ||
          settings.has(chat::markerOption));
}

ChatSearch::ChatSearch(Device& device, const intake::Batch& stored, const intake::Collated& batch)
    : device_(device), stored_(stored), batch_(batch) {
  if (!mayHoldChats(stored, batch) || batch.shard.count > 1 || batch.sequences.count() == 0) {
    return;
  }
  markers_.emplace(device, stored.lexicon->alphabetFor(stored.settings), batch.layout.rows,
                   batch.tensors.ids, batch.sequences.facts, batch.labels.shift());
  if (!batch.tensors.positions.empty()) {
    firstPosition_ = {device, batch.tensors.positions.slice(0, 1)};
    firstRealSlot_ = {device, batch.sequences.firstSlots.slice(0, 1)};
  }
}

void ChatSearch::matchMarkers() {
  if (markers_) {
    markers_->match(device_);
  }
}

/// The two chunks of the last CP rank lie side by side, so only their first position shows that
/// they are a shard.
bool ChatSearch::goesOnFromElsewhere() const {
  return !stored_.chunk && !batch_.tensors.positions.empty() &&
         firstPosition_[0] > intake::greatestBase && firstRealSlot_[0] == 0;
}

ChatReading ChatSearch::finish() {
  if (!markers_) {
    return {};
  }
  if (goesOnFromElsewhere()) {
    return {.isSlice = true};
  }
  const Settings& settings = stored_.settings;
  const chat::FoundMarkers markers = markers_->finish(device_);
  const intake::Whole* whole = stored_.whole();
  const chat::Training training{
      .sequences = batch_.sequences,
      .labels = batch_.tensors.labels,
      .rowOffsets = batch_.layout.rows.offsets,
      .shift = batch_.labels.shift(),
      .tokens = batch_.sequences.tokens,
      .longest = whole != nullptr ? whole->conventions.longest : batch_.sequences.longest,
      .isPacked = batch_.dialect->isPacked,
      .isRollout = batch_.task.task == intake::Task::Rollout,
      .padId = settings.integerIfAny(options::padId)};
  ChatReading reading{.marks = markers.decoded.marks, .sighted = markers.sighted};
  if (whole == nullptr) {
    reading.chats = findChats(device_, *stored_.lexicon, settings, markers, training);
  } else if (const std::optional<chat::Choice>& choice = whole->conventions.chats) {
    reading.chats = findChatsAs(device_, *choice, settings, markers, training);
  }
  return reading;
}

}  // namespace batchscope::packing
