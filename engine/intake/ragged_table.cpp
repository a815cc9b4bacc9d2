#include "engine/intake/ragged_table.h"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/core.h>

#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "kernels/common/rows.h"

namespace batchscope::intake {
namespace {

HostArray<int64_t> offsetsOf(const RaggedRows& rows) {
  HostArray<int64_t> offsets(std::ssize(rows) + 1);
  offsets[0] = 0;
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    offsets[row + 1] = offsets[row] + rows[row]->tensor()->size();
  }
  return offsets;
}

/// Neighbouring rows of one dtype as one tensor each, so that they take one conversion.
std::vector<Tensor> runsOfOneDType(const RaggedRows& rows) {
  std::vector<Tensor> runs;
  for (auto row = rows.begin(); row != rows.end();) {
    const DType dtype = (*row)->tensor()->dtype();
    std::vector<Tensor> run;
    int64_t size = 0;
    for (; row != rows.end() && (*row)->tensor()->dtype() == dtype; ++row) {
      run.push_back(*(*row)->tensor());
      size += run.back().size();
    }
    if (size > 0) {
      runs.push_back(concatenate(std::move(run), dtype, {size}));
    }
  }
  return runs;
}

/// The rows end to end, as float64 if any holds floats, else as int64.
Tensor joinedRows(const Context& context, const RaggedRows& rows, int64_t total) {
  std::vector<Tensor> runs = runsOfOneDType(rows);
  const bool floats = std::ranges::any_of(runs, isFloat, &Tensor::dtype);
  const DType dtype = floats ? DType::Float64 : DType::Int64;
  for (Tensor& run : runs) {
    run = floats ? Tensor(dtype, run.shape(), context.realsOnHost(run))
                 : Tensor(dtype, run.shape(), context.integersOnHost(run));
  }
  return concatenate(std::move(runs), dtype, {total});
}

RaggedRows raggedIdsOf(const Batch& batch) {
  for (const std::string_view name : roles::ids.names) {
    if (batch.has(name)) {
      return batch.find(name) != nullptr ? RaggedRows() : batch.findRagged(name);
    }
  }
  return {};
}

}  // namespace

RaggedTable::RaggedTable(const Context& context, const RaggedRows& ids)
    : context_(context), offsets_(offsetsOf(ids)), shape_{std::ssize(ids), 0} {
  for (const Field* row : ids) {
    shape_[1] = std::max(shape_[1], row->tensor()->size());
  }
  requireMemory(byteCount(), 3, "filling the ragged rows");
}

bool RaggedTable::fits(const RaggedRows& rows) const {
  return std::ranges::all_of(rows, [](const Field* row) { return row->tensor()->rank() == 1; }) &&
         std::ranges::equal(offsetsOf(rows), offsets_);
}

Tensor RaggedTable::fill(const RaggedRows& rows, int64_t filler) const {
  const Tensor values = joinedRows(context_, rows, valueCount());
  const int64_t fillerBits =
      isFloat(values.dtype()) ? std::bit_cast<int64_t>(static_cast<double>(filler)) : filler;
  return spread(values.dtype(), context_.load(values).bytes.as<const int64_t>(), fillerBits);
}

Tensor RaggedTable::mask() const {
  return spread(DType::Int64, filled(context_.device, valueCount(), 1), 0);
}

Tensor RaggedTable::spread(DType dtype, Span<const int64_t> values, int64_t filler) const {
  Device& device = context_.device;
  return {dtype, shape_,
          fillRows(device, uploadSegments(device, offsets_), values, shape_[1], filler)
              .download(device)};
}

int64_t fillerFor(std::string_view name, const Settings& settings) {
  if (roles::ids.goesBy(name)) {
    return settings.integerIfAny(options::padId).value_or(-1);
  }
  return roles::labels.goesBy(name) ? settings.integer(options::ignoreIndex) : 0;
}

void fillRaggedRows(const Context& context, Batch& batch) {
  const RaggedRows ids = raggedIdsOf(batch);
  if (ids.empty()) {
    return;
  }
  const RaggedTable table(context, ids);

  auto lists = batch.lists();
  std::erase_if(lists, [&table](const auto& list) { return !table.fits(list.second); });
  requireMemory(table.byteCount(), std::ssize(lists) + 1, "filling the ragged fields");

  std::vector<Field> made;
  std::set<std::string> filledNames;
  for (const auto& [name, rows] : lists) {
    const Tensor filledRows = table.fill(rows, fillerFor(name, batch.settings));
    Field& field = made.emplace_back(rows.front()->replacedBy(std::string(name), filledRows));
    field.origin = names::parentOf(rows.front()->origin);
    filledNames.emplace(name);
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

}  // namespace batchscope::intake
