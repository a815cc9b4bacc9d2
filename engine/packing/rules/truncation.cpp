// The rule on what a trainer's length limit would cut off.

#include "kernels/packing/rules/truncation.h"

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace rules {

constexpr Rule truncated{
    .id = "dataset.truncated",
    .when =
        "Samples are longer than --max-length. The cause is trains-nothing for those that would "
        "keep no trained token. Only a note if the cut takes no part of an answer.",
    .why =
        "An answer that is cut loses its stop token, so the model is not taught to end. A sample "
        "that keeps only its prompt teaches nothing.",
    .advice = "Raise the trainer's length limit, or drop or split the samples that pass it.",
};

}  // namespace rules

namespace {

Expectation expectEndOfSample(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"the end of the sample"}, {"the first token that would be cut"}};
}

bool hasLengthLimit(const intake::Batch& stored, const intake::Collated& /*batch*/) {
  return stored.settings.has(options::maxLength);
}

void countLosses(Inspection& check, const MeasuredCut& cut) {
  const HostArray<int64_t> sums = cut.sums.download(check.device());
  Census& own = check.own();
  own[Counted::CutTokens] = sums[CutSum::Tokens];
  own[Counted::CutTrained] = sums[CutSum::TrainedTokens];
  own[Counted::CutAnswers] = sums[CutSum::Answers];
  own[Counted::CutStops] = sums[CutSum::Stops];
}

std::string lossesText(const Census& all, bool hasLabels) {
  std::string text =
      fmt::format(". The cut would lose {} ({})", counted(all[Counted::CutTokens], "token"),
                  percentage(all[Counted::CutTokens], all[Counted::Tokens]));
  if (hasLabels) {
    text += fmt::format(
        ", of which {} trained: all or part of {}, and {}", grouped(all[Counted::CutTrained]),
        counted(all[Counted::CutAnswers], "answer"), counted(all[Counted::CutStops], "stop token"));
  }
  return text;
}

void checkTruncation(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (!hasLengthLimit(check.stored(), batch) || !check.canRun(rules::truncated, {check.ids()})) {
    return;
  }
  Device& device = check.device();
  const int64_t length = check.settings().integer(options::maxLength);
  const MeasuredCut cut = measureCut(
      device, check.slots(), {length, batch.labels.shift(), check.stopIds()},
      check.chats() != nullptr ? check.chats()->found.turns.span() : Span<const chat::Turn>());
  countLosses(check, cut);
  const auto addWith = [&](uint8_t loss, const std::string& forOne, const std::string& forSeveral) {
    return check.addAtSlots(rules::truncated, batch.fields.ids->origin,
                            gather(device, cut.firstLosses, listMarked(device, cut.losses, loss)),
                            {"sample", forOne, forSeveral, loss});
  };

  const std::string longer = fmt::format("longer than --max-length {}", length);
  if (Finding* finding = addWith(CutLoss::Tokens, "is " + longer, "are " + longer)) {
    finding->message += lossesText(check.whole(), batch.labels.exist());
    finding->severity = check.whole()[Counted::CutAnswers] > 0 ||
                                (check.chats() != nullptr && check.whole()[Counted::CutStops] > 0)
                            ? Severity::Warning
                            : Severity::Info;
  }
  const std::string nothing =
      fmt::format("would train nothing once cut to {}", counted(length, "token"));
  if (Finding* finding = addWith(CutLoss::Training, nothing, nothing)) {
    finding->cause = "trains-nothing";
  }
}

}  // namespace

Family truncationFamily() {
  return {Stage::Labels,
          {{&rules::truncated, expectEndOfSample, false, hasLengthLimit}},
          checkTruncation};
}

}  // namespace batchscope::packing
