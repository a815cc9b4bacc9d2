#include "engine/intake/ragged_table.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/masks.h"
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

/// Joins each run of neighbouring rows of one dtype into a tensor, so that the run takes only one
/// conversion.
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

/// Returns the rows end to end, as float64 if any holds floats, and else as int64.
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

/// Puts zeros before each row of a mask that covers only the answers, as verl and slime keep it,
/// and of the floats that are as long, such as advantages.
void widenAnswerMasks(Batch& batch, const RaggedRows& ids) {
  const auto isNoLonger = [](const Field* mask, const Field* row) {
    return mask->tensor()->rank() == 1 && mask->tensor()->size() <= row->tensor()->size();
  };
  const auto isAsLong = [](const Field* values, const Field* mask) {
    return isFloat(values->tensor()->dtype()) &&
           values->tensor()->shape() == mask->tensor()->shape();
  };
  const auto lists = batch.lists();
  std::set<RaggedRows> ofAnswers;
  for (const auto& [name, mask] : lists) {
    if (roles::trainedMask.goesBy(name) && std::ranges::equal(mask, ids, isNoLonger)) {
      ofAnswers.insert(mask);
      for (const auto& [other, values] : lists) {
        if (std::ranges::equal(values, mask, isAsLong)) {
          ofAnswers.insert(values);
        }
      }
    }
  }
  for (const RaggedRows& rows : ofAnswers) {
    for (size_t row = 0; row < rows.size(); ++row) {
      const Tensor mask = *rows[row]->tensor();
      const int64_t prompt = ids[row]->tensor()->size() - mask.size();
      const Tensor zeros(mask.dtype(), {prompt},
                         [bytes = prompt * sizeOf(mask.dtype())](Progress&) {
                           Bytes cleared(bytes);
                           std::ranges::fill(cleared.writable(), std::byte{});
                           return cleared;
                         });
      if (prompt > 0) {
        batch.fields[rows[row] - batch.fields.data()].content =
            concatenate({zeros, mask}, mask.dtype(), ids[row]->tensor()->shape());
      }
    }
  }
}

/// Fills rows of 3D position ids, each [axes, length], into one tensor in its trainer's order.
void fillAxisRows(const Context& context, Batch& batch, const RaggedRows& ids) {
  const RaggedRows rows = batch.findList(roles::positions);
  const int64_t axes =
      rows.empty() || rows.front()->tensor()->rank() != 2 ? 0 : rows.front()->tensor()->shape()[0];
  const auto fits = [axes](const Field* positions, const Field* row) {
    return positions->tensor()->shape() == Shape{axes, row->tensor()->size()};
  };
  if ((axes != 3 && axes != 4) || !std::ranges::equal(rows, ids, fits)) {
    return;
  }
  const int64_t count = std::ssize(rows);
  const bool isRowsFirst = batch.trainer != nullptr && batch.trainer->storesRowsFirst;
  std::vector<Field> lines;
  lines.reserve(axes * count);
  for (int64_t line = 0; line < axes * count; ++line) {
    const Field& row = *rows[isRowsFirst ? line / axes : line % count];
    lines.push_back(
        row.replacedBy(row.name, row.tensor()->at(isRowsFirst ? line % axes : line / count)));
  }
  RaggedRows all;
  std::ranges::transform(lines, std::back_inserter(all), [](const Field& line) { return &line; });
  const RaggedTable table(context, all);
  const int64_t width = table.shape()[1];
  Field filledRows = rows.front()->replacedBy(
      std::string(names::parentOf(rows.front()->name)),
      table.fill(all, 0).reshaped(isRowsFirst ? Shape{count, axes, width}
                                              : Shape{axes, count, width}));
  filledRows.origin = std::string(names::parentOf(filledRows.origin));
  std::erase_if(batch.fields,
                [&](const Field& field) { return names::parentOf(field.name) == filledRows.name; });
  batch.fields.push_back(std::move(filledRows));
}

/// Puts a table in the place of each of the lists, which must all fit it.
void replaceLists(Batch& batch, const RaggedTable& table,
                  const std::map<std::string_view, RaggedRows>& lists) {
  requireMemory(table.byteCount(), std::ssize(lists) + 1, "filling the ragged fields");
  std::vector<Field> made;
  std::set<std::string> filledNames;
  for (const auto& [name, rows] : lists) {
    const Tensor filledRows = table.fill(rows, fillerFor(name, batch.settings));
    Field& field = made.emplace_back(rows.front()->replacedBy(std::string(name), filledRows));
    field.origin = names::parentOf(rows.front()->origin);
    filledNames.emplace(name);
  }
  std::erase_if(batch.fields, [&](const Field& field) {
    return filledNames.contains(std::string(names::parentOf(field.name)));
  });
  batch.fields.insert(batch.fields.begin(), made.begin(), made.end());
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
  if (raggedIdsOf(batch).empty()) {
    return;
  }
  fillAxisRows(context, batch, raggedIdsOf(batch));
  const RaggedRows ids = raggedIdsOf(batch);
  const RaggedTable table(context, ids);
  widenAnswerMasks(batch, ids);
  auto lists = batch.lists();
  std::erase_if(lists, [&table](const auto& list) { return !table.fits(list.second); });
  const auto isMask = [](std::string_view name) { return roles::attentionMask.goesBy(name); };
  const bool hasMaskRows = std::ranges::any_of(std::views::keys(lists), isMask);
  batch.wasRagged = true;
  batch.maskWasMade = true;
  batch.notes.push_back(
      fmt::format("filled {} to one width", counted(std::ssize(ids), "ragged row")));
  replaceLists(batch, table, lists);
  if (hasMaskRows) {
    return;
  }

  const Field* stored = batch.find(roles::attentionMask);
  if (stored != nullptr && table.isFull()) {
    return;
  }
  const auto isOfMask = [&](const Field& field) { return isMask(field.roleName()); };
  const auto misfit = std::ranges::find_if(
      batch.fields, [&](const Field& field) { return isOfMask(field) && !field.isNull(); });
  if (misfit != batch.fields.end() &&
      (stored == nullptr || !isDummyMask(*stored->tensor(), table.shape()))) {
    const std::string origin = misfit->asLeftOut().origin;
    batch.defects.push_back(
        {origin, origin + " does not have a number for each id of the ragged rows"});
  }
  std::erase_if(batch.fields, isOfMask);
  batch.fields.push_back(
      {{std::string(roles::attentionMask.name()), table.mask()}, "the rows' lengths"});
}

void stackListedRows(const Context& context, Batch& batch) {
  auto lists = batch.lists();
  std::erase_if(lists,
                [](const auto& list) { return !roles::isOfSlots(names::lastPart(list.first)); });
  const Field* ids = lists.empty() ? nullptr : batch.find(roles::ids);
  if (ids == nullptr || ids->tensor()->rank() != 2) {
    return;
  }
  const Shape& shape = ids->tensor()->shape();
  const auto isWholeRow = [&shape](const Field* row) {
    return row->tensor()->shape() == Shape{shape[1]};
  };
  std::erase_if(lists, [&](const auto& list) {
    return std::ssize(list.second) != shape[0] || !std::ranges::all_of(list.second, isWholeRow) ||
           batch.find(names::lastPart(list.first)) != nullptr;
  });
  if (!lists.empty()) {
    replaceLists(batch, RaggedTable(context, lists.begin()->second), lists);
  }
}

}  // namespace batchscope::intake
