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

bool isSquare(const Tensor& mask, const Shape& rows) {
  const Shape& shape = mask.shape();
  return shape.size() == 4 && mask.size() > 0 && rows[0] > 0 &&
         (shape[0] == rows[0] || shape[0] == 1) && shape[2] == rows[1] && shape[3] == rows[1];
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

void interpretMask(const Context& context, Batch& batch) {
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

  if (isSquare(*mask->tensor(), asRows(shape))) {
    takeSquareMask(context, batch, *mask, shape);
  } else if (holdsOffsets(context, *mask->tensor(), asRows(shape))) {
    batch.notes.push_back(fmt::format("{} holds offsets, and is no mask", mask->origin));
    if (batch.find(roles::offsets) != nullptr) {
      batch.fields.erase(mask);
    } else {
      mask->name = "cu_seq_lens_q";
    }
  }
}

}  // namespace batchscope::intake
