// The rules on the input ids themselves.

#include "kernels/packing/rules/ids.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule idRange{
    .id = "packing.id-range",
    .severity = Severity::Error,
    .when =
        "An input id, padding included, is negative or past the vocabulary. Only a warning if the "
        "batch has images or audio, whose tokens a model may embed apart.",
    .why = "The embedding lookup stops with a device-side assert.",
    .advice =
        "Clone the ids before masking them into labels, and resize the embeddings after adding "
        "tokens.",
};

constexpr Rule unknownTokens{
    .id = "packing.unknown-tokens",
    .when = "A fifth of the text or more, padding aside, is the unknown token.",
    .why = "The model cannot tell what those tokens stood for, and is taught to write them.",
    .advice =
        "Use the model's own tokenizer, and see that it covers the language and the letter case of "
        "the text.",
};

}  // namespace rules

namespace {

Expectation expectIdInRange(const SlotValues& values, int64_t slot) {
  return {values.vocabSize ? Expectation::Side{"an id from 0 to", *values.vocabSize - 1}
                           : Expectation::Side{"an id of 0 or more"},
          {"id", values.ids[slot]}};
}

Expectation expectKnownToken(const SlotValues& values, int64_t slot) {
  return {{"a token of the text"}, {"the unknown token,", values.ids[slot], true}};
}

void checkIdRange(Inspection& check) {
  const intake::Batch& stored = check.stored();
  const bool hasFeatures = stored.mayHoldFeatures();
  const IdExemptions exemptions{.negativesArePlaceholders = hasFeatures,
                                .minusOneFillsPadding = stored.wasRagged || stored.answerColumn,
                                .minusOneFillsHoles = stored.wasRagged && !stored.defects.empty()};
  Finding* finding =
      check.addAtSlots(rules::idRange, check.batch().fields.ids->origin,
                       listBadIds(check.device(), check.slots(), check.evidence(),
                                  check.settings().integers(options::placeholderId), exemptions),
                       {"id", "is no token", "are no tokens"});
  if (finding == nullptr) {
    return;
  }
  const int64_t id = check.values().ids[finding->offenders[0]];
  if (id == check.batch().tensors.ignoreIndex) {
    finding->message += ". That is the ignore index, so the labels may have been masked in place";
  } else if (hasFeatures) {
    finding->severity = Severity::Warning;
    finding->message +=
        fmt::format(". If it stands for an image or audio, give --placeholder-id {}", id);
  }
}

template <Counted Unknown>
bool isMuchOfText(const Census& all) {
  constexpr int64_t fewest = 8;
  return all[Unknown] >= fewest && 5 * all[Unknown] >= all[Counted::Tokens];
}

void checkUnknownTokens(Inspection& check, int64_t unknownId) {
  Device& device = check.device();
  check.own()[Counted::UnknownIds] = check.evidence().count(IdEvidence::Unknown);
  if (!check.holds(isMuchOfText<Counted::UnknownIds>)) {
    return;
  }
  const Buffer<const int64_t> slots = listUnknownTokens(device, check.slots(), unknownId);
  check.own()[Counted::UnknownTokens] = slots.size();
  if (check.holds(isMuchOfText<Counted::UnknownTokens>)) {
    const Census& all = check.whole();
    const std::string share =
        fmt::format("({}) are the unknown token",
                    percentage(all[Counted::UnknownTokens], all[Counted::Tokens]));
    check.addAtSlots(rules::unknownTokens, check.batch().fields.ids->origin, slots,
                     {"token", share, share});
  }
}

void checkIds(Inspection& check) {
  const Settings& settings = check.settings();
  const Need ids{check.ids().isMet, check.ids().what,
                 check.batch().task.task == intake::Task::Seq2seq};
  const std::optional<int64_t> unknownId = settings.integerIfAny(options::unknownId);
  // Byte-level tokenizers have no unknown token, though some name their EOS as one.
  const auto isAlso = [&](const Option* option) {
    return std::ranges::count(settings.integers(*option), unknownId) > 0;
  };
  const bool hasOwnId =
      unknownId &&
      std::ranges::none_of(std::array{&options::padId, &options::eosId, &options::bosId}, isAlso);
  check.canRun(
      rules::idRange,
      {ids, {settings.has(options::vocabSize), "--vocab-size (negative values were looked for)"}});
  const bool judgesUnknowns =
      check.canRun(rules::unknownTokens, {ids, {hasOwnId, "an unknown token", true}});
  if (!ids.isMet) {
    return;
  }
  checkIdRange(check);
  if (judgesUnknowns) {
    checkUnknownTokens(check, unknownId.value_or(0));
  }
}

}  // namespace

Family idFamily() {
  return {Stage::Slots,
          {{&rules::idRange, expectIdInRange},
           {.rule = &rules::unknownTokens,
            .expectationAt = expectKnownToken,
            .canApply =
                [](const intake::Batch& stored, const intake::Collated&) {
                  return stored.settings.has(options::unknownId);
                }}},
          checkIds,
          true};
}

}  // namespace batchscope::packing
