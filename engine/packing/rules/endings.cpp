// The rules on the token that ends a document.

#include "kernels/packing/rules/endings.h"

#include <fmt/format.h>

#include "engine/core/options.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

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
  const bool hasRepeats = check.labelFaults().faults.count(LabelFault::RepeatsStop) > 0;
  if (!hasRepeats && !check.stored().chunk) {
    return;
  }
  const std::vector<int64_t> eosIds = check.settings().integers(options::eosId);
  const Buffer<const int64_t>& suspects = check.labelFaults().suspects;
  const Buffer<const uint8_t> endings = markEndings(
      device, check.slots(), suspects,
      {.ids = eosIds, .shift = batch.labels.shift(), .mayPad = !batch.layout.padIsDistinct});
  Census& own = check.own();
  own[Counted::EosRuns] = countMarked(device, endings, Ending::OpensRun);
  own[Counted::EosDoubles] = countMarked(device, endings, Ending::IsDouble);
  own[Counted::EosAtEnds] = countMarked(device, endings, Ending::Closes);
  if (!hasRepeats) {
    return;
  }
  // Within a row, two EOS side by side may also be an empty document, or an EOS and then a BOS with
  // the same id.
  const bool isBosToo =
      std::ranges::count(eosIds, check.settings().integerIfAny(options::bosId)) > 0;
  const bool areAllWrong =
      !isBosToo && (check.chats() != nullptr || check.holds([](const Census& all) {
        return 2 * all[Counted::EosDoubles] >= all[Counted::EosRuns];
      }));
  // Where BOS and EOS share an id, a row that is cut from a stream of documents may end in both by
  // chance.
  if (isBosToo && check.holds([](const Census& all) {
        return 2 * all[Counted::EosAtEnds] <= all[Counted::Sequences];
      })) {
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

/// Returns the special tokens that seem to end the documents, or none if nothing does.
Buffer<const int64_t> listEnders(Inspection& check, Span<const uint8_t> marks) {
  static constexpr int64_t fewestWithinRows = 3;
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  const Buffer<const int64_t> special = listMarked(device, marks, chat::TokenMark::Special);
  const Buffer<const uint8_t> endings = markEndings(device, check.slots(), special,
                                                    {.ids = idsThatEndNothing(check.settings()),
                                                     .areExcluded = true,
                                                     .shift = batch.labels.shift()});
  Census& own = check.own();
  own[Counted::SpecialRuns] = countMarked(device, endings, Ending::OpensRun);
  own[Counted::SpecialsAtEnds] = countMarked(device, endings, Ending::Closes);
  own[Counted::SpecialsInRuns] = countMarked(device, endings, Ending::IsInRun);
  own[Counted::TrainedSpecials] = countMarked(device, endings, Ending::IsTrained);

  // Rows that are cut from a stream of documents train all their tokens, and have no boundaries.
  const bool isStream =
      !batch.dialect->isPacked && !check.looksLikeChat() && check.holds([](const Census& all) {
        return all[Counted::SpecialRuns] >= 2 * all[Counted::SpecialsAtEnds] + fewestWithinRows - 1;
      });
  const bool areEnough = isStream
                             ? check.holds([](const Census& all) {
                                 return all[Counted::SpecialRuns] >= fewestWithinRows;
                               })
                             : check.holds([](const Census& all) {
                                 return 2 * all[Counted::SpecialsAtEnds] > all[Counted::Sequences];
                               });
  if (!areEnough) {
    return {};
  }
  return gather(device, special,
                listMarked(device, endings, isStream ? Ending::OpensRun : Ending::Closes));
}

void checkWrongEos(Inspection& check) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  const Buffer<const uint8_t>& marks = check.chatReading().marks;
  // A chat of an unknown family ends in a stop token that we do not know either.
  if (marks.empty() || check.chats() != nullptr || check.stored().lexicon->hasUnknownTemplate()) {
    return;
  }
  Census& own = check.own();
  own[Counted::Eos] = countMarked(device, marks, chat::TokenMark::Eos);
  if (check.holds(
          [](const Census& all) { return all[Counted::Eos] + all[Counted::TrainedStops] > 0; })) {
    return;
  }
  const Buffer<const int64_t> enders = listEnders(check, marks);
  const Buffer<const int64_t> ids = gather(device, batch.tensors.ids, enders);
  own[Counted::Enders] = enders.size();
  own.enders = {reduce(device, ids, Reduction::Min), reduce(device, ids, Reduction::Max)};
  if (enders.empty() || !check.holds([](const Census& all) {
        return all[Counted::SpecialsInRuns] == 0 &&
               2 * all[Counted::TrainedSpecials] >= all[Counted::Enders] && all.enders.holdOneId();
      })) {
    return;
  }
  const std::string words = fmt::format("in a special token that is not EOS (id {})",
                                        check.settings().text(options::eosId));
  check.addAtSlots(rules::wrongEos, batch.fields.ids->origin, enders,
                   {"document", "ends " + words, "end " + words});
}

void checkEndings(Inspection& check) {
  if (!knowsEos(check.stored(), check.batch()) || !check.labels().isMet || !check.ids().isMet ||
      check.holds(
          [](const Census& all) { return all.isHabit(all[Counted::RowsThatTrainPadding]); })) {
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
