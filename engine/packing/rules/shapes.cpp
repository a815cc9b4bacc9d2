// The rules on the shapes of a batch's tensors.

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule labelsNotAligned{
    .id = "packing.labels-not-aligned",
    .severity = Severity::Info,
    .when = "The labels are floats, have a shape of their own, or belong to a decoder.",
    .why =
        "The labels of a classifier or a seq2seq model belong to no slot, so no rule looks at "
        "them.",
    .advice = "Nothing, for such a model. Otherwise name the right tensor with --map labels=NAME.",
};

constexpr Rule shape{
    .id = "packing.shape",
    .severity = Severity::Error,
    .when =
        "In a packed batch, the labels, loss_mask, seq_idx, position_ids or offsets do not fit the "
        "ids.",
    .why =
        "Tensors of one batch are read slot by slot, so training fails, or broadcasts them and "
        "pairs the wrong slots.",
    .advice = "Truncate, pad and flatten all tensors of the batch in the same way.",
};

}  // namespace rules

namespace {

void reportShape(Inspection& check, const intake::Field& field, std::string_view expected) {
  check.add(rules::shape, field.origin,
            fmt::format("{} has the shape {}, where {} was expected", field.origin,
                        shapeText(field.tensor()->shape()), expected));
}

void checkShapesOfOffsets(Inspection& check, const intake::Offsets& offsets) {
  const int64_t rows = check.batch().fields.rows;
  for (const intake::OffsetTensor* tensor : offsets.all()) {
    if (tensor->rowCount == 0) {
      reportShape(check, *tensor->field,
                  rows == 1
                      ? "one row of offsets"
                      : fmt::format("one row of offsets, or one for each of the {} rows,", rows));
    } else if (tensor->rowCount != offsets.spans.rowCount) {
      reportShape(check, *tensor->field, "as many rows as in " + offsets.spans.field->origin);
    }
  }
}

void checkShapes(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const intake::Batch& stored = check.stored();
  if (batch.labels.kind == intake::LabelReading::Kind::NotAligned) {
    check.add(rules::labelsNotAligned, batch.labels.origin,
              "labels not aligned with the ids: " + batch.labels.why);
  }
  if (!batch.dialect->isPacked) {
    return;
  }

  const bool misfit = batch.labels.kind == intake::LabelReading::Kind::Misfit;
  for (const intake::Field* field :
       {misfit ? stored.find(intake::roles::labels) : nullptr, stored.find(intake::roles::lossMask),
        stored.find("seq_idx")}) {
    if (field != nullptr && !batch.fields.fits(*field)) {
      reportShape(check, *field, shapeText({batch.fields.rows, batch.fields.width}));
    }
  }
  if (const intake::Field* positions = stored.find(intake::roles::positions)) {
    const auto isWidth = [&](int64_t length) {
      return length == batch.fields.width || length == batch.width;
    };
    if (std::ranges::none_of(positions->tensor()->shape(), isWidth)) {
      reportShape(check, *positions, fmt::format("an axis of length {}", batch.fields.width));
    }
  }
  if (batch.offsets) {
    checkShapesOfOffsets(check, *batch.offsets);
  }
  if (check.hasError(rules::shape)) {
    check.endFor("shapes that agree");
  }
}

}  // namespace

Family shapeFamily() {
  return {Stage::Shapes, {{&rules::labelsNotAligned}, {&rules::shape}}, checkShapes};
}

}  // namespace batchscope::packing
