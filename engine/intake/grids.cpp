#include "engine/intake/grids.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/list_items.h"

namespace batchscope::intake {
namespace {

std::vector<const Field*> piecesOf(const Batch& batch, std::string_view wanted) {
  std::vector<const Field*> pieces;
  std::vector<std::string_view> holders;
  for (const Field& field : batch.fields) {
    if ((field.tensor() != nullptr || numberIn(field)) && names::endsIn(holderOf(field), wanted)) {
      pieces.push_back(&field);
      holders.push_back(holderOf(field));
    }
  }
  const std::vector<std::string_view> matches = bestMatches(holders, wanted);
  const std::unordered_set<std::string_view> best(matches.begin(), matches.end());
  std::erase_if(pieces, [&best](const Field* piece) { return !best.contains(holderOf(*piece)); });
  return pieces;
}

std::optional<Tensor> joinedGrids(const Context& context, const std::vector<const Field*>& pieces) {
  std::vector<int64_t> values;
  for (const Field* piece : pieces) {
    const Tensor* tensor = piece->tensor();
    if (tensor == nullptr ||
        (tensor->size() > 0 &&
         (tensor->rank() == 0 || tensor->shape().back() != 3 || !isInteger(tensor->dtype())))) {
      return std::nullopt;
    }
    std::ranges::copy(context.integersOnHost(*tensor), std::back_inserter(values));
  }
  return Tensor(DType::Int64, {std::ssize(values) / 3, 3}, HostArray<int64_t>::copyOf(values));
}

std::optional<Tensor> joinedSeconds(const Context& context,
                                    const std::vector<const Field*>& pieces) {
  std::vector<double> values;
  for (const Field* piece : pieces) {
    if (const std::optional<double> number = numberIn(*piece)) {
      values.push_back(*number);
    } else {
      std::ranges::copy(context.realsOnHost(*piece->tensor()), std::back_inserter(values));
    }
  }
  return Tensor(DType::Float64, {std::ssize(values)}, HostArray<double>::copyOf(values));
}

}  // namespace

void joinGrids(const Context& context, Batch& batch) {
  for (const auto& [name, join] : {std::pair{"image_grid_thw", &joinedGrids},
                                   {"video_grid_thw", &joinedGrids},
                                   {"second_per_grid_ts", &joinedSeconds},
                                   {"video_second_per_grid", &joinedSeconds}}) {
    const std::vector<const Field*> pieces = piecesOf(batch, name);
    if (pieces.empty() || (pieces.size() == 1 && pieces[0]->tensor() != nullptr &&
                           holderOf(*pieces[0]) == pieces[0]->name)) {
      continue;
    }
    if (const std::optional<Tensor> joined = join(context, pieces)) {
      if (pieces.size() > 1) {
        batch.notes.push_back(
            fmt::format("joined {} of {}", counted(std::ssize(pieces), "piece"), name));
      }
      std::erase_if(batch.fields, [wanted = name](const Field& field) {
        return names::endsIn(holderOf(field), wanted);
      });
      batch.fields.push_back({{name, *joined}, name});
    }
  }
}

}  // namespace batchscope::intake
