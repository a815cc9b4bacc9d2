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
    .when = "position_ids has the batch axis first.",
    .why =
        "Models take t, h and w first. With 3 or 4 rows, they mix up rows and axes without an "
        "error.",
    .advice = "Make sure that it is transposed before the model gets it.",
};

constexpr Rule textRow{
    .id = "positions.text-row",
    .severity = Severity::Error,
    .when = "Row 0 of four does not count each sequence's tokens from 0.",
    .why = "transformers finds the boundaries of packed sequences in that row.",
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

void checkAxes(Inspection& check, const Comparison& comparison, const intake::Field& field) {
  const Prompt& prompt = check.prompt();
  const intake::AxisStrides axes = check.prepared().dumpedAxes.value_or(intake::AxisStrides());
  if (prompt.rows > 0 && field.tensor()->rank() == 3 && axes.row > axes.axis) {
    check.add(
        rules::axisOrder, field.origin,
        fmt::format("{} has the rows first, as {}, where the axes t, h and w were expected first",
                    field.origin, shapeText(field.tensor()->shape())));
  }
  if (const HostArray<int64_t> wrong = comparison.dumped().miscounted.download(check.device());
      !wrong.empty()) {
    check.addAtTokens(
        rules::textRow, field.origin, wrong,
        fmt::format("the text row miscounts {}", counted(wrong.size(), "token")),
        fmt::format("expected {}", wrong[0] - prompt.sequenceAt(wrong[0]).tokens.begin));
  }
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
