#include "engine/intake/loss_masks.h"

#include <algorithm>

#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/rows.h"
#include "kernels/intake/slot_facts.h"

namespace batchscope::intake {
namespace {

bool isShifted(const Batch& batch, std::string_view name) {
  if (!roles::lossMask.goesBy(name)) {
    return false;
  }
  return batch.settings.has(options::labels)
             ? batch.settings.text(options::labels) == "shifted"
             : batch.trainer != nullptr && batch.trainer->shiftsLossMask;
}

/// Returns the column of the ids that the first entry of each row of a mask is about, or nothing if
/// the mask does not fit them.
std::optional<int64_t> firstColumnOf(const Batch& batch, const Field& mask, const Shape& rows) {
  const Shape shape = asRows(mask.tensor()->shape());
  if (shape == rows) {
    return isShifted(batch, mask.name) ? 1 : 0;
  }
  const bool coversLastColumns =
      !batch.wasRagged &&
      (!roles::lossMask.goesBy(mask.name) || batch.find(roles::offsets) == nullptr) &&
      shape.size() == 2 && shape[0] == rows[0] && shape[1] < rows[1];
  return coversLastColumns ? std::optional(rows[1] - shape[1]) : std::nullopt;
}

}  // namespace

std::optional<Field> maskToDeriveLabels(const Context& context, const Batch& batch,
                                        const Shape& idsShape) {
  Device& device = context.device;
  const Shape rows = asRows(idsShape);
  std::vector<std::pair<const Field*, int64_t>> masks;
  const auto take = [&](std::string_view name) {
    const Field* field = batch.find(name);
    if (const auto column = field != nullptr ? firstColumnOf(batch, *field, rows) : std::nullopt) {
      masks.emplace_back(field, *column);
    }
    return !masks.empty();
  };
  if (std::ranges::none_of(roles::trainedMask.names, take)) {
    return std::nullopt;
  }
  const Field& first = *masks.front().first;
  for (const std::string_view name : roles::narrowingMasks) {
    if (name != first.roleName()) {
      take(name);
    }
  }
  if (masks.size() == 1 && masks.front().second == 0) {
    return first;
  }

  Buffer<const int64_t> product;
  for (const auto& [field, column] : masks) {
    const Buffer<const int64_t> aligned =
        alignColumns(device, evenRows(device, rows[0], rows[1]),
                     context.loadWholeNumbers(*field->tensor()), column);
    product = product.empty() ? aligned : deriveLabels(device, product, aligned, 0);
  }
  return first.replacedBy(first.name, Tensor(DType::Int64, idsShape, product.download(device)));
}

bool isOneSlotShort(const Batch& batch, const Field& mask, const Shape& rows) {
  return asRows(mask.tensor()->shape()) == Shape{rows[0], rows[1] - 1} && rows[1] > 1 &&
         firstColumnOf(batch, mask, rows);
}

}  // namespace batchscope::intake
