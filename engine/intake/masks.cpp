#include "engine/intake/masks.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/memory.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/rows.h"
#include "kernels/intake/square_mask.h"

namespace batchscope::intake {
namespace {

/// As Qwen's flattening collator stores them.
bool holdsOffsets(const Context& context, const Tensor& mask, const Shape& rows) {
  if (rows[0] != 1 || rows[1] <= 1 || mask.rank() != 1 || mask.size() < 2 ||
      !isInteger(mask.dtype())) {
    return false;
  }
  const HostArray<int64_t> values = context.integersOnHost(mask);
  return values[0] == 0 && values[values.size() - 1] == rows[1] && std::ranges::is_sorted(values);
}

/// Returns the mask as [1 or R, H, S, S], if it has an entry for each pair of slots.
std::optional<Tensor> asSquares(const Tensor& mask, const Shape& rows) {
  Shape shape = mask.shape();
  if (shape.size() == 2 && shape != rows) {
    shape.insert(shape.begin(), 1);
  }
  if (shape.size() == 3) {
    shape.insert(shape.begin() + 1, 1);
  }
  const bool isSquare = shape.size() == 4 && mask.size() > 0 && rows[0] > 0 &&
                        (shape[0] == rows[0] || shape[0] == 1) && shape[2] == rows[1] &&
                        shape[3] == rows[1];
  return isSquare ? std::optional(mask.reshaped(shape)) : std::nullopt;
}

/// transformers gives models with several kinds of layer a dict with a mask for each kind.
void takeMaskOfDict(Batch& batch) {
  Field* taken = nullptr;
  for (Field& field : batch.fields) {
    if (field.tensor() != nullptr && roles::attentionMask.goesBy(names::parentOf(field.name)) &&
        field.name.ends_with("_attention") &&
        (taken == nullptr || field.name.ends_with(".full_attention"))) {
      taken = &field;
    }
  }
  if (taken != nullptr) {
    taken->name.resize(names::parentOf(taken->name).size());
  }
}

/// Returns whether a mask also covers slots that the ids do not hold: those of a cache in
/// generation, or those of the other context-parallel ranks.
bool isForMoreKeys(const Shape& mask, const Shape& rows) {
  return (mask.size() == 2 && mask[0] == rows[0] && rows[1] == 1 && mask[1] > 1) ||
         (mask.size() == 4 && mask[2] == rows[1] && mask[3] > rows[1]);
}

Tensor firstHeadOf(const Tensor& mask) {
  const Shape& shape = mask.shape();
  if (shape[1] == 1) {
    return mask;
  }
  const int64_t square = shape[2] * shape[3];
  std::vector<Tensor> heads;
  heads.reserve(shape[0]);
  for (int64_t row = 0; row < shape[0]; ++row) {
    heads.push_back(mask.part(row * shape[1] * square, square));
  }
  return concatenate(std::move(heads), mask.dtype(), {shape[0] * square});
}

void takeSquareMask(const Context& context, Batch& batch, Field& mask, const Shape& shape) {
  Device& device = context.device;
  const Shape rows = asRows(shape);
  const Tensor head = firstHeadOf(*mask.tensor());
  requireMemory(head.size(), 1 + sizeOf(head.dtype()), "reading the square mask");
  const Buffer<const uint8_t> sees = readSquareMask(device, context.load(head), rows[1]);
  const Buffer<const uint8_t> attending =
      flagAttending(device, evenRows(device, rows[0], rows[1]), sees, rows[1]);

  batch.squareMask = {mask.origin, rows[1], sees.download(device)};
  batch.maskWasMade = true;
  batch.notes.push_back(fmt::format("read padding off the square {}", mask.origin));
  mask.content = Tensor(DType::Bool, shape, attending.download(device));
}

}  // namespace

bool isDummyMask(const Tensor& mask, const Shape& rows) {
  return asRows(mask.shape()) != rows &&
         (mask.size() == 0 || (mask.rank() <= 1 && (mask.size() == 1 || mask.size() == rows[0])));
}

void interpretMask(const Context& context, Batch& batch) {
  if (batch.find(roles::attentionMask) == nullptr) {
    takeMaskOfDict(batch);
  }
  const Field* found = batch.find(roles::attentionMask);
  if (found == nullptr) {
    return;
  }
  const Field* ids = batch.find(roles::ids);
  const Field* shaper = ids != nullptr ? ids : batch.find(roles::labels);
  if (shaper == nullptr || asRows(shaper->tensor()->shape()).size() != 2) {
    return;
  }
  const Shape shape = shaper->tensor()->shape();
  const auto mask = batch.fields.begin() + (found - batch.fields.data());

  const Shape rows = asRows(shape);
  const Shape own = mask->tensor()->shape();
  if (const std::optional<Tensor> squares = asSquares(*mask->tensor(), rows)) {
    mask->content = *squares;
    takeSquareMask(context, batch, *mask, shape);
  } else if (holdsOffsets(context, *mask->tensor(), rows)) {
    batch.notes.push_back(fmt::format("{} holds offsets, and is no mask", mask->origin));
    if (batch.find(roles::offsets) != nullptr) {
      batch.fields.erase(mask);
    } else {
      mask->name = "cu_seq_lens_q";
    }
  } else if (isDummyMask(*mask->tensor(), rows)) {
    batch.notes.push_back(fmt::format("{} is a dummy, and no mask", mask->origin));
    batch.fields.erase(mask);
  } else if (ids != nullptr && isForMoreKeys(own, rows)) {
    // A step of generation has no labels. With them, the mask is too wide, and a rule says so.
    if (own.size() == 4 || batch.find(roles::labels) == nullptr) {
      batch.leftOut.push_back(mask->asLeftOut());
      batch.fields.erase(mask);
    }
  } else if (ids != nullptr && own.size() > 2 && own.back() == rows[1]) {
    batch.defects.push_back(
        {.origin = mask->origin,
         .problem = fmt::format("{} has the shape {}, which is neither that of the ids nor square",
                                mask->origin, shapeText(own)),
         .isCertain = false});
    batch.fields.erase(mask);
  }
}

}  // namespace batchscope::intake
