// The rules on the token that ends a document.

#include "kernels/packing/rules/endings.h"

#include <fmt/format.h>

#include "engine/core/options.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule doubleEos{
    .id = "packing.double-eos",
    .when =
        "EOS stands twice, side by side: in a chat, at the end of a sequence, or after most "
        "documents.",
    .why = "Two steps each append EOS, so one of them does not know what the other does.",
    .advice =
        "Append EOS in one place. A chat template writes it itself, and a tokenizer does if "
        "add_eos_token is set.",
};

constexpr Rule wrongEos{
    .id = "packing.wrong-eos",
    .when = "Documents end in another special token, and never in EOS.",
    .why = "The model learns to end a text with a token at which generation does not stop.",
    .advice =
        "Take the id from the tokenizer that made the data, and not from a config of another "
        "model. If that token is meant to stop, give it as --eos-id.",
};

}  // namespace rules

namespace {

Expectation expectOneEos(const SlotValues& values, int64_t slot) {
  return {{"one EOS"}, {"a second one,", values.ids[slot], true}};
}

Expectation expectEos(const SlotValues& values, int64_t slot) {
  return {{"EOS"}, {"token", values.ids[slot], true}};
}

bool knowsEos(const intake::Batch& stored, const intake::Collated& batch) {
  return stored.settings.has(options::eosId) && predictsNextToken(batch.task.task);
}

void checkDoubleEos(Inspection& check) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  if (countMarked(device, check.labelFaults().faults, LabelFault::RepeatsStop) == 0) {
    return;
  }
  const std::vector<int64_t> eosIds = check.settings().integers(options::eosId);
  const Buffer<const int64_t>& suspects = check.labelFaults().suspects;
  const Buffer<const uint8_t> endings = markEndings(
      device, check.slots(), suspects,
      {.ids = eosIds, .shift = batch.labels.shift(), .mayPad = !batch.layout.padIsDistinct});
  const int64_t doubles = countMarked(device, endings, Ending::IsDouble);
  // Within a row, two may also be an empty document, or an EOS and then a BOS with the same id.
  const bool isBosToo =
      std::ranges::count(eosIds, check.settings().integerIfAny(options::bosId)) > 0;
  const bool areAllWrong =
      !isBosToo &&
      (check.chats() != nullptr || 2 * doubles >= countMarked(device, endings, Ending::OpensRun));
  // Rows that are cut from a stream of such documents end in both by chance.
  if (isBosToo && 2 * countMarked(device, endings, Ending::Closes) <= batch.sequences.count()) {
    return;
  }
  const uint8_t wrong = areAllWrong ? Ending::IsDouble : Ending::DoubleCloses;
  check.addAtSlots(rules::doubleEos, batch.fields.ids->origin,
                   gather(device, suspects, listMarked(device, endings, wrong)),
                   {"text", "ends in EOS twice, and not once", "end in EOS twice, and not once"});
}

/// Returns the special tokens that may stand anywhere in a text, or open one.
std::vector<int64_t> idsThatEndNothing(const Settings& settings) {
  std::vector<int64_t> ids;
  for (const Option* option : {&options::bosId, &options::unknownId, &options::placeholderId}) {
    std::ranges::copy(settings.integers(*option), std::back_inserter(ids));
  }
  return ids;
}

void checkWrongEos(Inspection& check) {
  constexpr int64_t fewestWithinRows = 3;
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  const Buffer<const uint8_t>& marks = check.chatReading().marks;
  // A chat of an unknown family ends in a stop token that we do not know either.
  if (marks.empty() || check.chats() != nullptr || check.stored().lexicon->hasUnknownTemplate() ||
      countMarked(device, marks, chat::TokenMark::Eos) > 0 ||
      countMarked(device, check.labelFaults().faults, LabelFault::TrainsStop) > 0) {
    return;
  }
  const Buffer<const int64_t> special = listMarked(device, marks, chat::TokenMark::Special);
  const Buffer<const uint8_t> endings = markEndings(device, check.slots(), special,
                                                    {.ids = idsThatEndNothing(check.settings()),
                                                     .areExcluded = true,
                                                     .shift = batch.labels.shift()});
  // Rows that are cut from a stream of documents train all their tokens, and have no boundaries.
  const int64_t closing = countMarked(device, endings, Ending::Closes);
  const bool isStream =
      !batch.dialect->isPacked && !check.looksLikeChat() &&
      countMarked(device, endings, Ending::OpensRun) >= 2 * closing + fewestWithinRows - 1;
  const bool endSequences = !isStream && 2 * closing > batch.sequences.count();
  const Buffer<const int64_t> enders =
      gather(device, special,
             listMarked(device, endings, endSequences ? Ending::Closes : Ending::OpensRun));
  if ((!endSequences && (!isStream || enders.size() < fewestWithinRows)) ||
      countMarked(device, endings, Ending::IsInRun) > 0 ||
      2 * countMarked(device, endings, Ending::IsTrained) < enders.size() ||
      commonestOf(device, gather(device, batch.tensors.ids, enders)).count < enders.size()) {
    return;
  }
  const std::string words = fmt::format("in a special token that is not EOS (id {})",
                                        check.settings().text(options::eosId));
  check.addAtSlots(rules::wrongEos, batch.fields.ids->origin, enders,
                   {"document", "ends " + words, "end " + words});
}

void checkEndings(Inspection& check) {
  if (!knowsEos(check.stored(), check.batch()) || !check.labels().isMet || !check.ids().isMet ||
      check.has(rules::paddingSupervised)) {
    return;
  }
  checkDoubleEos(check);
  checkWrongEos(check);
}

}  // namespace

Family endingFamily() {
  return {Stage::Labels,
          {{&rules::doubleEos, expectOneEos, false, knowsEos},
           {&rules::wrongEos, expectEos, false, mayHoldChats}},
          checkEndings};
}

}  // namespace batchscope::packing
