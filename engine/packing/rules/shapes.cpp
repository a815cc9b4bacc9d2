// The rules on the shapes of a batch's tensors.

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/intake/loss_masks.h"
#include "engine/intake/roles.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule labelsNotAligned{
    .id = "packing.labels-not-aligned",
    .severity = Severity::Info,
    .when =
        "The labels are floats, have a shape of their own, belong to a decoder, or follow no ids "
        "in a task that is not known.",
    .why =
        "The labels of a classifier or a seq2seq model belong to no slot, so the rules on next "
        "tokens leave them alone.",
    .advice = "Nothing, for such a model. Otherwise name the right tensor with --map labels=NAME.",
};

constexpr Rule shape{
    .id = "packing.shape",
    .severity = Severity::Error,
    .when = "The labels, a mask, seq_idx, position_ids or the offsets do not fit the ids.",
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

/// A decoder's tables have a width of their own, which its labels give. Inputs that are far
/// narrower are the prompt that generation starts from.
void checkShapesOfDecoder(Inspection& check) {
  const auto isTable = [](const intake::Field* field) {
    return field != nullptr && field->tensor()->rank() == 2;
  };
  const intake::Field* labels = check.stored().find(intake::roles::labels);
  if (!isTable(labels) || !isInteger(labels->tensor()->dtype()) ||
      check.batch().task.task != intake::Task::Seq2seq || check.stored().wasRagged) {
    return;
  }
  const Shape& expected = labels->tensor()->shape();
  for (const char* name : {"decoder_input_ids", "decoder_attention_mask"}) {
    if (const intake::Field* field = check.stored().find(name);
        isTable(field) && field->tensor()->shape() != expected &&
        2 * field->tensor()->shape()[1] > expected[1]) {
      reportShape(check, *field, fmt::format("{}, as of {},", shapeText(expected), labels->origin));
    }
  }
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

/// Returns the fields that must have an element for each slot. Some of them are null.
std::vector<const intake::Field*> fieldsOfSlots(const intake::Batch& stored,
                                                const intake::Collated& batch) {
  using Kind = intake::LabelReading::Kind;
  std::vector<const intake::Field*> fields{stored.find("seq_idx")};
  if (batch.labels.kind == Kind::Misfit) {
    fields.push_back(stored.find(intake::roles::labels));
  }
  if (batch.labels.kind == Kind::Absent) {
    fields.push_back(stored.find(intake::roles::trainedMask));
  } else if (const intake::Field* mask = stored.find(intake::roles::lossMask);
             mask != nullptr && mask->origin != batch.labels.origin &&
             batch.labels.kind != Kind::NotAligned &&
             !isOneSlotShort(stored, *mask, {batch.fields.rows, batch.fields.width})) {
    fields.push_back(mask);
  }
  if (batch.fields.ids != nullptr) {
    fields.push_back(stored.find(intake::roles::attentionMask));
  }
  if (batch.dialect->usesPaddingMask) {
    fields.push_back(stored.find("padding_mask"));
  }
  return fields;
}

void checkShapes(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const intake::Batch& stored = check.stored();
  if (batch.labels.kind == intake::LabelReading::Kind::NotAligned) {
    check.add(rules::labelsNotAligned, batch.labels.origin,
              "labels not aligned with the ids: " + batch.labels.why);
  }
  if (batch.labels.exist() && batch.task.task == intake::Task::Unknown) {
    check
        .add(rules::labelsNotAligned, batch.labels.origin,
             "the labels follow the ids at no offset, and nothing shows the task. If the model is "
             "causal, give --task causal")
        .cure = Cure{"Read it as causal", &intake::taskOption, "causal"};
  }
  checkShapesOfDecoder(check);
  // Without ids, a mask may well be for another input, such as audio.
  if (!batch.dialect->isPacked && batch.fields.ids == nullptr) {
    return;
  }

  for (const intake::Field* field : fieldsOfSlots(stored, batch)) {
    if (field != nullptr && !batch.fields.fits(*field)) {
      reportShape(check, *field, shapeText({batch.fields.rows, batch.fields.width}));
    }
  }
  if (const intake::Field* positions = stored.find(intake::roles::positions);
      positions != nullptr && positions != batch.fields.positions &&
      positions != batch.fields.axisPositions) {
    const Shape& shape = positions->tensor()->shape();
    // The positions area judges ids of several axes, which may be those of an expanded prompt.
    const bool hasAxes =
        shape.size() == 3 || (shape.size() == 2 && shape.back() == 3 && batch.fields.rows == 1);
    const bool hasWidth =
        std::ranges::count(shape, batch.fields.width) + std::ranges::count(shape, batch.width) > 0;
    if (!hasAxes || (batch.dialect->isPacked && !hasWidth)) {
      reportShape(check, *positions, shapeText({batch.fields.rows, batch.fields.width}));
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
