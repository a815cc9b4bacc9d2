#include "engine/intake/token_values.h"

#include <algorithm>

#include "engine/core/names.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"

namespace batchscope::intake {
namespace {

/// Returns the widths that a tensor about the last columns of the rows may have.
std::vector<int64_t> widthsOfValues(const Batch& batch, const SlotFields& fields) {
  std::vector<int64_t> widths{fields.width, fields.width - 1};
  if (batch.answerColumn) {
    widths.push_back(fields.width - *batch.answerColumn);
  }
  for (const Field& field : batch.fields) {
    if (field.tensor() != nullptr && field.tensor()->rank() == 2 &&
        (roles::trainedMask.goesBy(field.name) || field.roleName() == "responses")) {
      widths.push_back(std::min(field.tensor()->shape().back(), fields.width));
    }
  }
  return widths;
}

}  // namespace

std::vector<TokenValues> findTokenValues(const Batch& batch, const SlotFields& fields) {
  const std::vector<int64_t> widths = widthsOfValues(batch, fields);
  std::vector<TokenValues> found;
  for (const Field& field : batch.fields) {
    const Tensor* tensor = field.tensor();
    if (tensor == nullptr || !isFloat(tensor->dtype()) || tensor->size() == 0 ||
        field.form != Entry::Form::Data || names::isIndex(names::lastPart(field.name)) ||
        roles::isOfSlots(field.roleName()) ||
        field.roleName().find("second_per_grid") != std::string_view::npos ||
        std::ranges::count(roles::narrowingMasks, field.roleName()) > 0) {
      continue;
    }
    const Shape rows = asRows(tensor->shape());
    if (rows.size() == 2 && rows[0] == fields.rows && std::ranges::count(widths, rows[1]) > 0) {
      found.push_back({&field, fields.width - rows[1]});
    } else if (tensor->shape() == Shape{fields.rows} || tensor->shape() == Shape{fields.rows, 1}) {
      found.push_back({.field = &field, .isOfRows = true});
    }
  }
  return found;
}

}  // namespace batchscope::intake
