// The rules on preference pairs and on rollouts.

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/intake/token_values.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "engine/packing/used_fields.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/rules/token_values.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule pairIdentical{
    .id = "rl.pair-identical",
    .when = "A pair's chosen and rejected answers are the same.",
    .why = "Such a pair has no gradient, and costs as much as any other.",
    .advice =
        "See whether truncation cut both off before they part, or one column was copied into the "
        "other.",
};

constexpr Rule pairPromptsDiffer{
    .id = "rl.pair-prompts-differ",
    .when = "A pair's two answers follow different prompts.",
    .why = "The loss then compares answers to different questions.",
    .advice =
        "Keep chosen and rejected together through every shuffle and filter, and truncate their "
        "prompt once for both.",
};

constexpr Rule groupIdentical{
    .id = "rl.group-identical",
    .when = "All completions of a rollout's group are the same.",
    .why = "They get the same reward, so all their advantages are 0 and nothing is learnt.",
    .advice = "Sample with a temperature above 0, and do not give every completion the same seed.",
};

constexpr Rule nonFinite{
    .id = "rl.non-finite",
    .severity = Severity::Error,
    .when = "An advantage, a reward or a log-probability of a trained token is NaN or infinite.",
    .why = "One such value makes the loss, and then every weight, NaN.",
    .advice =
        "Add an epsilon to a group's deviation, and see what the reward function returns when it "
        "fails.",
};

}  // namespace rules

namespace {

Expectation expectOtherAnswer(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"an answer of its own"}, {"a copy of another"}};
}

Expectation expectSamePrompt(const SlotValues& values, int64_t slot) {
  return {{"the chosen answer's prompt"}, {"token", values.ids[slot], true}};
}

Expectation expectFinite(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"a finite number"}, {"NaN or an infinity"}};
}

bool hasPairs(const intake::Batch& /*stored*/, const intake::Collated& batch) {
  return batch.task.task == intake::Task::Preference;
}

bool hasGroups(const intake::Batch& /*stored*/, const intake::Collated& batch) {
  return batch.task.task == intake::Task::Rollout;
}

/// Returns the first slots of some sequences, in rising order.
Buffer<const int64_t> openingsOf(const Inspection& check, std::vector<int64_t> sequences) {
  std::ranges::sort(sequences);
  Device& device = check.device();
  return gather(device, check.batch().sequences.firstSlots, upload(device, sequences));
}

void checkPairs(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const Need pairs{!batch.answerSets.empty(), "as many rejected sequences as chosen ones"};
  if (!check.canRun(rules::pairIdentical, {check.ids(), pairs})) {
    check.canRun(rules::pairPromptsDiffer, {check.ids(), pairs});
    return;
  }
  std::vector<int64_t> copies;
  std::vector<int64_t> partings;
  for (const intake::AnswerSet& pair : batch.answerSets) {
    if (pair.isIdentical) {
      copies.push_back(pair.sequences.back());
    }
    if (pair.promptsPartAt) {
      partings.push_back(*pair.promptsPartAt);
    }
  }
  const std::string& name = batch.fields.ids->origin;
  check.addAtSlots(
      rules::pairIdentical, name, openingsOf(check, copies),
      {"rejected answer", "is the same as its chosen one", "are the same as their chosen ones"});
  if (check.canRun(rules::pairPromptsDiffer, {check.labels()})) {
    check.addAtSlots(rules::pairPromptsDiffer, name, upload(check.device(), partings),
                     {"rejected answer", "has another prompt than its chosen one",
                      "have other prompts than their chosen ones"});
  }
}

void checkGroups(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (!check.canRun(rules::groupIdentical, {check.labels(), check.ids()})) {
    return;
  }
  // Two answers, or short ones, are often alike by chance, and a batch may hold only a part of each
  // group.
  constexpr size_t smallestAlone = 3;
  constexpr int64_t shortestAlone = 4;
  const bool areAll = batch.answerSets.size() > 1 &&
                      std::ranges::all_of(batch.answerSets, &intake::AnswerSet::isIdentical);
  std::vector<int64_t> copies;
  int64_t groups = 0;
  for (const intake::AnswerSet& group : batch.answerSets) {
    const bool isWholeBatch = std::ssize(group.sequences) == batch.sequences.count();
    const int64_t length = group.sharedTokens - group.promptTokens;
    const bool countsAlone =
        length >= shortestAlone && (isWholeBatch || group.sequences.size() >= smallestAlone);
    if (group.isIdentical && length > 0 && (areAll || countsAlone)) {
      copies.insert(copies.end(), group.sequences.begin() + 1, group.sequences.end());
      ++groups;
    }
  }
  if (Finding* finding = check.addAtSlots(
          rules::groupIdentical, batch.fields.ids->origin, openingsOf(check, copies),
          {"completion", "repeats the first of its group", "repeat the first of their group"})) {
    finding->message += fmt::format(". No two completions differ in {} of {}", grouped(groups),
                                    counted(std::ssize(batch.answerSets), "group"));
  }
}

void reportNonFinite(Inspection& check, const intake::TokenValues& signal, const Tensor& numbers) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  const Buffer<const float> values = toFloat32(device, check.context().load(numbers));
  const std::string& name = signal.field->origin;
  const std::string forOne = fmt::format("has NaN or an infinity in {}", name);
  const std::string forSeveral = fmt::format("have NaN or an infinity in {}", name);
  check.addAtSlots(
      rules::nonFinite, name,
      listNonFinite(device, batch.storedRows, check.slots(),
                    {values, signal.firstColumn, signal.isOfRows}, batch.labels.shift()),
      {signal.isOfRows ? "row" : "token", forOne, forSeveral});
}

void checkSignals(Inspection& check) {
  const int64_t rows = check.batch().fields.rows;
  for (const intake::TokenValues& signal : rewardSignalsOf(check.stored(), check.batch())) {
    const Tensor& stored = *signal.field->tensor();
    // A pair's number counts for both of its rows.
    const bool isOfPairs = signal.isOfRows && stored.size() < rows;
    reportNonFinite(check, signal,
                    isOfPairs ? concatenate({stored, stored}, stored.dtype(), {rows}) : stored);
  }
}

void checkAnswers(Inspection& check) {
  // Only a collator puts the answers to one prompt side by side.
  if (check.stored().chunk) {
    return;
  }
  if (hasPairs(check.stored(), check.batch())) {
    checkPairs(check);
  } else if (hasGroups(check.stored(), check.batch())) {
    checkGroups(check);
  }
  checkSignals(check);
}

}  // namespace

Family answerFamily() {
  return {
      Stage::Slots,
      {{.rule = &rules::pairIdentical, .expectationAt = expectOtherAnswer, .canApply = hasPairs},
       {.rule = &rules::pairPromptsDiffer, .expectationAt = expectSamePrompt, .canApply = hasPairs},
       {.rule = &rules::groupIdentical, .expectationAt = expectOtherAnswer, .canApply = hasGroups},
       {.rule = &rules::nonFinite, .expectationAt = expectFinite, .canApply = hasGroups}},
      checkAnswers};
}

}  // namespace batchscope::packing
