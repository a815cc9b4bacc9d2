#include "engine/intake/rows.h"

#include <algorithm>
#include <bit>
#include <set>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "kernels/common/rows.h"

namespace batchscope::intake {
namespace {

using RaggedRows = std::vector<const Field*>;

bool isRagged(const RaggedRows& rows) {
  return !rows.empty() &&
         std::ranges::all_of(rows, [](const Field* row) { return row->tensor()->rank() == 1; });
}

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
    run = floats ? Tensor(dtype, run.shape(),
                          toFloat64(context.device, context.load(run)).download(context.device))
                 : Tensor(dtype, run.shape(), context.integersOnHost(run));
  }
  return concatenate(std::move(runs), dtype, {total});
}

/// The table that the ragged ids span.
class Table {
 public:
  Table(const Context& context, const RaggedRows& ids)
      : context_(context), offsets_(offsetsOf(ids)), shape_{std::ssize(ids), 0} {
    for (const Field* row : ids) {
      shape_[1] = std::max(shape_[1], row->tensor()->size());
    }
    requireMemory(checkedByteCount(DType::Int64, shape_), 3, "filling the ragged rows");
  }

  bool fits(const RaggedRows& rows) const { return std::ranges::equal(offsetsOf(rows), offsets_); }

  Tensor fill(const RaggedRows& rows, int64_t filler) const {
    const Tensor values = joinedRows(context_, rows, valueCount());
    const int64_t fillerBits =
        isFloat(values.dtype()) ? std::bit_cast<int64_t>(static_cast<double>(filler)) : filler;
    return spread(values.dtype(), context_.load(values).bytes.as<const int64_t>(), fillerBits);
  }

  Tensor mask() const { return spread(DType::Int64, filled(context_.device, valueCount(), 1), 0); }

 private:
  int64_t valueCount() const { return offsets_[offsets_.size() - 1]; }

  Tensor spread(DType dtype, Span<const int64_t> values, int64_t filler) const {
    Device& device = context_.device;
    return {dtype, shape_,
            fillRows(device, uploadSegments(device, offsets_), values, shape_[1], filler)
                .download(device)};
  }

  const Context& context_;
  HostArray<int64_t> offsets_;
  Shape shape_;
};

bool namesLabels(std::string_view name) {
  const std::string_view last = names::lastPart(name);
  return last == "labels" || last == "target_ids" || last == "shift_labels";
}

int64_t fillerFor(std::string_view name, const Settings& settings) {
  if (std::ranges::count(roles::ids.names, names::lastPart(name)) > 0) {
    return settings.integerIfAny(options::padId).value_or(-1);
  }
  return namesLabels(name) ? settings.integer(options::ignoreIndex) : 0;
}

RaggedRows raggedIdsOf(const Batch& batch) {
  for (const std::string_view name : roles::ids.names) {
    if (batch.find(name) != nullptr) {
      break;
    }
    if (RaggedRows rows = batch.findList(name); isRagged(rows)) {
      return rows;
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
  const Table table(context, ids);

  std::vector<Field> made;
  std::set<std::string> filledNames;
  for (const auto& [name, rows] : batch.lists()) {
    if (isRagged(rows) && table.fits(rows)) {
      made.push_back({{std::string(name), table.fill(rows, fillerFor(name, batch.settings))},
                      std::string(names::parentOf(rows.front()->origin)),
                      rows.front()->isMapped});
      filledNames.emplace(name);
    }
  }
  batch.wasRagged = true;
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
  for (const std::string_view name : {"loss_mask", "completion_mask", "response_mask"}) {
    const Field* field = batch.find(name);
    if (field == nullptr) {
      continue;
    }
    const Shape& shape = field->tensor()->shape();
    if (shape == idsShape) {
      return *field;
    }
    const bool coversLastColumns = name != "loss_mask" && !batch.wasRagged && shape.size() == 2 &&
                                   idsShape.size() == 2 && shape[0] == idsShape[0] &&
                                   shape[1] < idsShape[1];
    if (coversLastColumns) {
      Device& device = context.device;
      const StoredElements flags{
          toFlags(device, context.load(*field->tensor())).as<const std::byte>(), DType::Bool};
      const Buffer<const int64_t> widened =
          fillRows(device, uploadSegments(device, evenOffsets(shape[0], shape[1])),
                   toInt64(device, flags), idsShape[1], 0, idsShape[1] - shape[1]);
      return Field{{field->name, Tensor(DType::Int64, idsShape, widened.download(device))},
                   field->origin};
    }
  }
  return std::nullopt;
}

HostArray<int64_t> evenOffsets(int64_t rows, int64_t width) {
  HostArray<int64_t> offsets(rows + 1);
  for (int64_t row = 0; row <= rows; ++row) {
    offsets[row] = row * width;
  }
  return offsets;
}

}  // namespace batchscope::intake
