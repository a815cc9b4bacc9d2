#include "engine/intake/rows.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/ragged_table.h"
#include "engine/intake/roles.h"
#include "kernels/common/rows.h"

namespace batchscope::intake {
namespace {

RaggedRows raggedIdsOf(const Batch& batch) {
  for (const std::string_view name : roles::ids.names) {
    if (batch.has(name)) {
      return batch.find(name) != nullptr ? RaggedRows() : batch.findRagged(name);
    }
  }
  return {};
}

}  // namespace

void fillRaggedRows(const Context& context, Batch& batch) {
  const RaggedRows ids = raggedIdsOf(batch);
  if (ids.empty()) {
    return;
  }
  const RaggedTable table(context, ids);

  std::vector<Field> made;
  std::set<std::string> filledNames;
  for (const auto& [name, rows] : batch.lists()) {
    if (table.fits(rows)) {
      const Tensor filledRows = table.fill(rows, fillerFor(name, batch.settings));
      Field& field = made.emplace_back(rows.front()->replacedBy(std::string(name), filledRows));
      field.origin = names::parentOf(rows.front()->origin);
      filledNames.emplace(name);
    }
  }
  batch.wasRagged = true;
  batch.maskWasMade = true;
  batch.notes.push_back(
      fmt::format("filled {} to one width", counted(std::ssize(ids), "ragged row")));

  const auto isMask = [](const Field& field) {
    return names::endsIn(field.name, roles::attentionMask.name());
  };
  if (std::ranges::none_of(made, isMask)) {
    const std::string name(roles::attentionMask.name());
    made.push_back({{name, table.mask()}, "the rows' lengths"});
  }
  std::erase_if(batch.fields, [&](const Field& field) {
    return isMask(field) || filledNames.contains(std::string(names::parentOf(field.name)));
  });
  batch.fields.insert(batch.fields.begin(), made.begin(), made.end());
}

std::optional<Field> maskToDeriveLabels(const Context& context, const Batch& batch,
                                        const Shape& idsShape) {
  const Shape whole = asRows(idsShape);
  for (const std::string_view name : {"loss_mask", "completion_mask", "response_mask"}) {
    const Field* field = batch.find(name);
    if (field == nullptr) {
      continue;
    }
    const Shape shape = asRows(field->tensor()->shape());
    if (shape == whole) {
      return *field;
    }
    const bool coversLastColumns = name != "loss_mask" && !batch.wasRagged && shape.size() == 2 &&
                                   shape[0] == whole[0] && shape[1] < whole[1];
    if (coversLastColumns) {
      Device& device = context.device;
      const Buffer<const int64_t> widened =
          fillRows(device, evenRows(device, shape[0], shape[1]),
                   context.loadWholeNumbers(*field->tensor()), whole[1], 0, whole[1] - shape[1]);
      return field->replacedBy(field->name,
                               Tensor(DType::Int64, idsShape, widened.download(device)));
    }
  }
  return std::nullopt;
}

}  // namespace batchscope::intake
