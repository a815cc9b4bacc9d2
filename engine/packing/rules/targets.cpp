// The rules that hold each label against the token that it asks for. They need a shift that makes
// sense.

#include <cmath>

#include <fmt/format.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule labelLeak{
    .id = "packing.label-leak",
    .severity = Severity::Error,
    .when =
        "A label asks for the first token of the next sequence. Only a warning if all tokens are "
        "trained, or the labels come from a mask.",
    .why =
        "The end of one sample is trained to predict the start of an unrelated one. Only plain "
        "pre-training does that on purpose.",
    .advice = "Ignore each sequence's first label, or its last if the labels are shifted.",
};

constexpr Rule paddingSupervised{
    .id = "packing.padding-supervised",
    .severity = Severity::Error,
    .when = "A trained label asks for padding.",
    .why =
        "The model is taught to write padding, which is easy and so makes the loss look better "
        "than it is.",
    .advice = "Pad the labels with the ignore index, and any loss mask with 0.",
};

constexpr Rule labelMismatch{
    .id = "packing.label-mismatch",
    .when = "A trained label differs from the token that it asks for, while most do not.",
    .why = "At these slots the model is taught another text than it is shown.",
    .advice =
        "Copy the labels from the final ids. Tokenizing prompt and answer apart can cut words "
        "differently.",
};

constexpr Rule eosMasked{
    .id = "packing.eos-masked",
    .severity = Severity::Error,
    .when =
        "A trained token is followed by an EOS that is not trained. Only a warning unless no EOS "
        "is trained, and the model's files say that it is causal and name its EOS. In a chat whose "
        "turns are found, chat.stop-untrained takes its place.",
    .why = "The model is never taught to stop, and runs on until the length limit.",
    .advice =
        "Mask labels by attention_mask and not by the pad id, or give padding an id of its own.",
};

constexpr Rule labelsUnrelated{
    .id = "packing.labels-unrelated",
    .severity = Severity::Error,
    .when = "A causal batch's labels follow its ids at no offset.",
    .why = "The model is taught to predict another text than it is shown, and learns noise.",
    .advice =
        "Copy the labels from the final, padded ids, and mask them with the ignore index. If the "
        "model is not causal, give its --task.",
};

constexpr Rule shiftAfterCut{
    .id = "packing.shift-after-cut",
    .severity = Severity::Error,
    .when =
        "In a context-parallel shard, the last slot of each chunk is trained to predict the first "
        "id of the rank's next chunk. Only a warning if there is one such label, or if the shift "
        "is left to the loss.",
    .why = "That id comes from far away in the sequence, so these labels are wrong.",
    .advice = "Shift the labels before the batch is cut.",
};

}  // namespace rules

namespace {

Expectation expectAskedToken(const SlotValues& values, int64_t slot) {
  return {{"label", values.ids[slot + values.shift], true}, values.labelAt(slot)};
}

Expectation expectTrainedStop(const SlotValues& values, int64_t slot) {
  const bool isIgnored = values.labels[slot - values.shift] == values.ignoreIndex;
  return {{values.shift == 0 ? "label" : "the label before to be", values.ids[slot], true},
          isIgnored ? Expectation::Side{"label", values.ignoreIndex}
                    : Expectation::Side{"a loss mask of 0"}};
}

Expectation expectTokenOfOtherRank(const SlotValues& values, int64_t slot) {
  return {{"the next token, which another rank holds"}, values.labelAt(slot)};
}

bool isShard(const intake::Batch& /*stored*/, const intake::Collated& batch) {
  return batch.shard.count > 1;
}

void checkLeaks(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const bool judgesLeaks =
      batch.labels.shift() == 0 || batch.fields.ids != nullptr || batch.dialect->ignoresLastLabel;
  check.canRun(rules::labelLeak, {check.labels(),
                                  check.nextTokens(),
                                  {batch.dialect->isPacked, "packed rows", true},
                                  {judgesLeaks, "input_ids"}});
  if (!check.nextTokens().isMet) {
    return;
  }
  Finding* leak = check.addAtLabels(
      rules::labelLeak, batch.labels.origin, LabelFault::Leak,
      {"label", "trains the end of a sequence to predict the next one's first token",
       "train the end of a sequence to predict the next one's first token"});
  if (leak != nullptr &&
      (batch.labels.kind == intake::LabelReading::Kind::Derived ||
       check.holds([](const Census& all) { return all[Counted::UnmarkedInside] == 0; }))) {
    leak->severity = Severity::Warning;
  }
  check.excuseAcrossDocuments(leak);
  if (leak != nullptr && leak->severity == Severity::Error) {
    check.own()[Counted::RowsThatLeak] = check.countRowsOf(leak);
  }
}

void checkStops(Inspection& check) {
  const std::vector<int64_t>& stopIds = check.stopIds();
  if (!check.canRun(
          rules::eosMasked,
          {check.labels(), check.nextTokens(), check.ids(), {!stopIds.empty(), "--eos-id"}})) {
    return;
  }
  const std::string stop =
      fmt::format("in an untrained {} (id {})",
                  check.settings().has(options::eosId) ? "EOS" : "pad token, which may be EOS",
                  fmt::join(stopIds, " or "));
  Buffer<const int64_t> masked =
      check.labelFaults().slotsWith(check.device(), LabelFault::EosMasked);
  if (!masked.empty() && check.chats() != nullptr) {
    masked = keepOutsideTurns(check.device(), check.chats()->found, masked);
  }
  Finding* finding = check.addAtSlots(rules::eosMasked, check.batch().fields.ids->origin, masked,
                                      {"trained text", "ends " + stop, "end " + stop});
  if (finding == nullptr) {
    return;
  }
  if (check.isForCausalModel() && check.settings().isFrom(options::eosId, Source::Tokenizer) &&
      check.batch().shard.count == 1 && check.batch().labels.shift() == 0 &&
      check.whole()[Counted::TrainedStops] == 0) {
    finding->message += fmt::format(". No EOS in the {} is trained", check.wholeName());
  } else {
    finding->severity = Severity::Warning;
  }
  check.offerShiftedMask(*finding);
}

/// A trainer may label the first slot of a later prompt with EOS, to stop the answer before it.
Buffer<const int64_t> listMismatches(Inspection& check) {
  Device& device = check.device();
  Buffer<const int64_t> all = check.labelFaults().slotsWith(device, LabelFault::Mismatch);
  if (all.empty() || check.chats() == nullptr) {
    return all;
  }
  return dropStopLabels(device, check.chats()->found, check.batch().tensors.labels,
                        upload(device, check.stopIds()), check.batch().labels.shift(), all);
}

void checkCopies(Inspection& check) {
  const intake::LabelReading& labels = check.batch().labels;
  check.canRun(rules::labelsUnrelated,
               {check.labels(),
                check.nextTokens(),
                check.ids(),
                {labels.voters >= intake::leastVoters, "at least 4 labels"}});
  if (!labels.areUnrelated) {
    if (check.canRun(rules::labelMismatch,
                     {check.labels(), check.nextTokens(), check.ids(), check.labelOffset()})) {
      check.addAtSlots(rules::labelMismatch, labels.origin, listMismatches(check),
                       {"label", "differs from the token that it stands for",
                        "differ from the tokens that they stand for"});
    }
    return;
  }
  const std::string words =
      fmt::format("of {} follow the ids at no offset",
                  grouped(check.stored().chunk ? check.whole()[Counted::Trained] : labels.voters));
  Finding* finding = check.addAtLabels(rules::labelsUnrelated, labels.origin, LabelFault::Mismatch,
                                       {"label", words, words});
  if (finding == nullptr && check.stored().chunk) {
    return;
  }
  if (finding == nullptr) {
    finding =
        &check.add(rules::labelsUnrelated, labels.origin, "the labels follow the ids at no offset");
  }
  if (!labels.cause.empty()) {
    finding->message += ". The likely cause is that " + labels.cause;
  }
}

void checkSeams(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (!check.canRun(rules::shiftAfterCut, {{batch.shard.count > 1, "a shard", true},
                                           {batch.fields.positions != nullptr, "position_ids"}})) {
    return;
  }
  const CountedMarks<uint32_t>& faults = check.labelFaults().faults;
  const int64_t count = faults.count(LabelFault::RepeatsFarChunk);
  if (count == 0 || count != faults.count(LabelFault::AtSeam)) {
    return;
  }
  // With a vocabulary as small as that of DNA, a few shifted labels are those ids by chance.
  constexpr double leastOdds = 1000;
  const auto greatestId =
      static_cast<double>(reduce(check.device(), batch.tensors.ids, Reduction::Max));
  const bool isUnshifted = batch.labels.shift() == 0;
  if (isUnshifted ? batch.labels.expected != 0
                  : std::pow(greatestId, static_cast<double>(count)) < leastOdds) {
    return;
  }
  Finding* finding = check.addAtLabels(
      rules::shiftAfterCut, batch.labels.origin, LabelFault::RepeatsFarChunk,
      {"label", "trains the end of a chunk to predict the first id of the rank's next one",
       "train the end of a chunk to predict the first id of the rank's next one"});
  if (finding != nullptr && (finding->count == 1 || isUnshifted)) {
    finding->severity = Severity::Warning;
    finding->message += isUnshifted ? ", if the loss shifts them on each rank" : "";
  }
}

void checkTargets(Inspection& check) {
  checkCopies(check);
  checkSeams(check);
  checkLeaks(check);
  if (check.batch().task.task != intake::Task::Seq2seq &&
      check.canRun(rules::paddingSupervised, {check.labels()})) {
    check.own()[Counted::RowsThatTrainPadding] = check.countRowsOf(check.addAtLabels(
        rules::paddingSupervised, check.batch().labels.origin, LabelFault::OnPadding,
        {"label", "trains on padding", "train on padding"}));
  }
  checkStops(check);
}

}  // namespace

Family targetFamily() {
  return {Stage::Labels,
          {{&rules::labelsUnrelated, expectAskedToken},
           {.rule = &rules::shiftAfterCut,
            .expectationAt = expectTokenOfOtherRank,
            .canApply = isShard},
           {&rules::labelLeak, expectIgnoredLabel},
           {&rules::paddingSupervised, expectIgnoredLabel},
           {&rules::labelMismatch, expectAskedToken},
           {&rules::eosMasked, expectTrainedStop}},
          checkTargets,
          true};
}

}  // namespace batchscope::packing
