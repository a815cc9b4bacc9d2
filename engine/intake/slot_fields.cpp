#include "engine/intake/slot_fields.h"

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/intake/limits.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/intake/starts.h"

namespace batchscope::intake {
namespace {

/// Returns whether there is one label for each picture or clip of a stack, as for a classifier.
bool areOfPictures(const Batch& batch, const Tensor& labels) {
  return labels.rank() == 1 && std::ranges::any_of(batch.fields, [&](const Field& field) {
           const Tensor* stack = field.tensor();
           return stack != nullptr && stack->rank() >= 4 && stack->shape()[0] == labels.size() &&
                  isNamedAsFeatures(field.origin);
         });
}

/// Returns the field that gives the batch its shape, or null if none does.
const Field* shaperOf(const Batch& batch) {
  const Field* field = batch.find(roles::ids);
  if (field == nullptr) {
    field = batch.find(roles::labels);
    // Without ids, labels that are floats are the targets of a regression.
    if (field != nullptr &&
        (isFloat(field->tensor()->dtype()) || areOfPictures(batch, *field->tensor()))) {
      return nullptr;
    }
  }
  return field != nullptr && asRows(field->tensor()->shape()).size() == 2 ? field : nullptr;
}

/// Returns how a `position_ids` of this shape holds 3 or 4 axes for each slot, if it does.
std::optional<AxisStrides> axisStridesOf(const Shape& shape, int64_t rows, int64_t width) {
  for (const int64_t axes : {3, 4}) {
    if (shape == Shape{axes, rows, width} || (rows == 1 && shape == Shape{axes, width})) {
      return AxisStrides{.axes = axes, .axis = rows * width, .row = width, .column = 1};
    }
  }
  for (const int64_t axes : {3, 4}) {
    if (shape == Shape{rows, axes, width}) {
      return AxisStrides{.axes = axes, .axis = width, .row = axes * width, .column = 1};
    }
  }
  if (rows == 1 && shape == Shape{width, 3}) {
    return AxisStrides{.axes = 3, .axis = 1, .row = 0, .column = 3};
  }
  return std::nullopt;
}

}  // namespace

bool SlotFields::fits(const Field& field) const {
  return asRows(field.tensor()->shape()) == Shape{rows, width};
}

SlotTensors SlotFields::load(const Context& context, const Segments& storedRows) const {
  Device& device = context.device;
  const auto numbersOf = [&](const Field* field) {
    return field != nullptr ? context.loadWholeNumbers(*field->tensor()) : Buffer<const int64_t>();
  };
  SlotTensors tensors{.ids = numbersOf(ids),
                      .mask = numbersOf(mask),
                      .positions = numbersOf(positions),
                      .seqIdx = numbersOf(seqIdx)};
  if (lossMask != nullptr) {
    tensors.lossMask = toFlags(device, context.load(*lossMask->tensor()));
  }
  if (axisPositions != nullptr) {
    tensors.atZero = flagZeroOnAllAxes(device, storedRows, numbersOf(axisPositions), axes);
  }
  return tensors;
}

void spreadPositions(Batch& batch) {
  const Field* found = batch.find(roles::positions);
  const Field* shaper = found != nullptr ? shaperOf(batch) : nullptr;
  if (shaper == nullptr || shaper->tensor()->size() == 0) {
    return;
  }
  const Shape rows = asRows(shaper->tensor()->shape());
  const Tensor positions = *found->tensor();
  Field& field = batch.fields[found - batch.fields.data()];
  if (rows[0] > 1 && asRows(positions.shape()) == Shape{1, rows[1]}) {
    requireMemory(shaper->tensor()->size(),
                  sizeOf(positions.dtype()) + int64_t{sizeof(Tensor)} / rows[1],
                  "the position ids");
    field.content = concatenate(std::vector<Tensor>(rows[0], positions), positions.dtype(), rows);
  } else if (rows[0] > 1 && asRows(positions.shape()) == Shape{1, rows[0] * rows[1]}) {
    field.content = positions.reshaped(rows);
  }
}

bool isCollated(const Batch& batch) {
  return shaperOf(batch) != nullptr;
}

SlotFields findSlotFields(const Batch& batch) {
  constexpr int64_t bytesPerSlot = 48;
  const Field* shaper = shaperOf(batch);
  if (shaper == nullptr) {
    fail(
        "has no input_ids of rank 1 or 2. Its tensors are: {}. Name the ids with --map "
        "input_ids=NAME.",
        batch.tensorList());
  }
  const Shape shape = asRows(shaper->tensor()->shape());
  requireBoundedRows(shaper->origin, *shaper->tensor());
  requireMemory(shaper->tensor()->size(), bytesPerSlot, "checking the batch");

  SlotFields fields{.rows = shape[0], .width = shape[1]};
  const auto fitting = [&](const Field* field) {
    return field != nullptr && fields.fits(*field) ? field : nullptr;
  };
  fields.ids = fitting(batch.find(roles::ids));
  fields.lossMask = fitting(batch.find(roles::lossMask));
  fields.mask = fitting(batch.find(roles::attentionMask));
  fields.paddingMask = fitting(batch.find("padding_mask"));
  fields.seqIdx = fitting(batch.find("seq_idx"));

  if (const Field* positions = batch.find(roles::positions)) {
    if (const auto axes = axisStridesOf(positions->tensor()->shape(), fields.rows, fields.width)) {
      fields.axisPositions = positions;
      fields.axes = *axes;
    } else {
      fields.positions = fitting(positions);
    }
  }
  return fields;
}

}  // namespace batchscope::intake
