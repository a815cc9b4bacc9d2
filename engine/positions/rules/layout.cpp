// The rules on the shape of dumped position ids, and on their text row.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule shape{
    .id = "positions.shape",
    .severity = Severity::Error,
    .when = "position_ids has none of the shapes that models take.",
    .why = "The model fails, or broadcasts the ids to the wrong tokens.",
    .advice = "Store them as [3, B, S], or with a text row as [4, B, S].",
};

constexpr Rule axisOrder{
    .id = "positions.axis-order",
    .when =
        "position_ids has the batch axis first, and its trainer is not one that keeps it so, as "
        "verl does.",
    .why =
        "Models take t, h and w first. With 3 or 4 rows, they mix up rows and axes without an "
        "error.",
    .advice = "Make sure that it is transposed before the model gets it.",
};

constexpr Rule textRow{
    .id = "positions.text-row",
    .severity = Severity::Error,
    .when =
        "Row 0 of four does not count each sequence's tokens from 0. Only a note if it copies t, "
        "as LLaMA-Factory's does, and the batch has an attention mask.",
    .why = "Without a mask, transformers finds the boundaries of packed sequences in that row.",
    .advice = "Make it an arange for each sequence.",
};

constexpr Rule textRowMissing{
    .id = "positions.text-row-missing",
    .when = "Rows of several sequences have only t, h and w, and no offsets.",
    .why = "Nothing tells the model where sequences end, so they attend to each other.",
    .advice = "Add a row 0 that counts each sequence's tokens, or pass the offsets.",
};

}  // namespace rules

namespace {

/// Returns whether the trainer stored an attention mask. One that intake read off a square mask
/// stands for that mask.
bool modelIsGivenMask(const intake::Batch& batch) {
  return batch.squareMask.has_value() ||
         (batch.find(intake::roles::attentionMask) != nullptr && !batch.maskWasMade);
}

void checkTextRow(Inspection& check, const LoadedPositions& dumped, const intake::Field& field) {
  const HostArray<int64_t> wrong = dumped.miscounted.download(check.device());
  if (wrong.empty()) {
    return;
  }
  // FlashAttention drops a mask that is all ones, and then starts a sequence wherever the row is at
  // its least. That is right for a copy of t, but need not be for any other miscount.
  if (dumped.textRowCopiesTime && modelIsGivenMask(check.prepared().batch)) {
    check
        .add(rules::textRow, field.origin,
             "the text row copies t instead of counting the tokens, which is harmless as long as "
             "the model is given the attention mask")
        .severity = Severity::Info;
    return;
  }
  check.addAtTokens(
      rules::textRow, field.origin, wrong,
      fmt::format("the text row {}miscounts {}",
                  dumped.textRowCopiesTime ? "copies t, and so " : "",
                  counted(wrong.size(), "token")),
      fmt::format("expected {}", wrong[0] - check.prompt().sequenceAt(wrong[0]).tokens.begin));
}

void checkAxes(Inspection& check, const Comparison& comparison, const intake::Field& field) {
  const Prompt& prompt = check.prompt();
  const intake::AxisStrides axes = check.prepared().dumpedAxes.value_or(intake::AxisStrides());
  if (prompt.rows > 0 && field.tensor()->rank() == 3 && axes.row > axes.axis &&
      !trainerStoresRowsFirst(check.prepared().batch)) {
    check.add(
        rules::axisOrder, field.origin,
        fmt::format("{} has the rows first, as {}, where the axes t, h and w were expected first",
                    field.origin, shapeText(field.tensor()->shape())));
  }
  checkTextRow(check, comparison.dumped(), field);
  if (prompt.hasInferredBoundary && axes.axes == 3) {
    check.add(
        rules::textRowMissing, field.origin,
        fmt::format("{} starts again inside the rows, which hold {}, but it has only t, h and w",
                    field.origin, counted(std::ssize(prompt.sequences), "sequence")));
  }
}

void checkLayout(Inspection& check) {
  const Prompt& prompt = check.prompt();
  const Comparison* comparison = check.comparisonFor({&rules::textRow});
  const intake::Field* field = check.prepared().batch.find(intake::roles::positions);
  if (field == nullptr) {
    return;
  }
  if (comparison != nullptr) {
    checkAxes(check, *comparison, *field);
  } else if (!hasOneIdPerToken(prompt, *field)) {
    check.add(
        rules::shape, field->origin,
        fmt::format("{0} has the shape {1}, where [3, {2}, {3}] or [4, {2}, {3}] was expected",
                    field->origin, shapeText(field->tensor()->shape()), prompt.rows, prompt.width));
  }
}

}  // namespace

Family layoutFamily() {
  return {Stage::Numbering,
          {&rules::shape, &rules::axisOrder, &rules::textRow, &rules::textRowMissing},
          checkLayout};
}

}  // namespace batchscope::positions
