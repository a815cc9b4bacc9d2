#include "engine/plan/lengths.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/intake/collated.h"
#include "engine/intake/mapping.h"
#include "engine/intake/roles.h"
#include "engine/packing/packing.h"
#include "engine/plan/declarations.h"

namespace batchscope::plan {
namespace {

HostArray<int64_t> wholeLengthsOf(const Context& context, const intake::Field& field) {
  const Tensor& tensor = *field.tensor();
  if (tensor.dtype() == DType::Bool) {
    fail("{} holds true and false, and lengths must be whole numbers.", field.origin);
  }
  if (isFloat(tensor.dtype())) {
    const HostArray<double> values = context.realsOnHost(tensor);
    for (const double value : values) {
      if (!std::isfinite(value) || value != std::floor(value)) {
        fail("{} holds {}, and lengths must be whole numbers.", field.origin, value);
      }
    }
  }
  return context.integersOnHost(tensor);
}

/// Returns the second column of a table of two, if its first only numbers the rows, as pandas does.
std::optional<HostArray<int64_t>> withoutRowNumbers(const HostArray<int64_t>& values) {
  HostArray<int64_t> second(values.size() / 2);
  for (int64_t row = 0; row < second.size(); ++row) {
    if ((values[0] != 0 && values[0] != 1) || values[2 * row] != values[0] + row) {
      return std::nullopt;
    }
    second[row] = values[2 * row + 1];
  }
  return second;
}

/// Reads a tensor as lengths. One with several rows and columns is flattened. That may not be what
/// the user meant, so the origin then gives its shape.
Lengths lengthsIn(const Context& context, const intake::Field& field, bool isBareText) {
  const Tensor& tensor = *field.tensor();
  if (isBareText && tensor.rank() == 2 && tensor.shape().back() == 2) {
    if (const auto lengths = withoutRowNumbers(wholeLengthsOf(context, field))) {
      return {"the second column of " + field.origin, *lengths};
    }
  }
  const bool isTable = std::ranges::count(tensor.shape(), 1) + 1 < tensor.rank();
  return {isTable ? fmt::format("{} {}, flattened", field.origin, shapeText(tensor.shape()))
                  : field.origin,
          wholeLengthsOf(context, field)};
}

/// Throws Error for a list of lengths that was not read as a tensor because one of its items is no
/// whole number.
void refuseStrayItem(const intake::Batch& whole) {
  const bool hasTensors = std::ranges::any_of(whole.fields, &Entry::tensor);
  for (const intake::Field& field : whole.fields) {
    const Attribute* item = field.attribute();
    if (item != nullptr && !std::holds_alternative<int64_t>(*item) &&
        names::isIndex(names::lastPart(field.name)) &&
        (!hasTensors || lengthsRole.goesBy(names::parentOf(field.name)))) {
      fail("item {} is {}{}, and lengths must be whole numbers.", field.origin,
           std::holds_alternative<std::string>(*item) ? "the text " : "", attributeText(*item));
    }
  }
}

Lengths lengthsOfRows(const Context& context, const std::vector<const intake::Field*>& rows) {
  std::vector<int64_t> joined;
  for (const intake::Field* row : rows) {
    std::ranges::copy(wholeLengthsOf(context, *row), std::back_inserter(joined));
  }
  return {std::string(names::parentOf(rows.front()->origin)), HostArray<int64_t>::copyOf(joined)};
}

}  // namespace

bool namesLengths(const Dump& dump) {
  return std::ranges::any_of(dump.entries, [](const Entry& entry) {
    return entry.tensor() != nullptr && lengthsRole.goesBy(entry.name);
  });
}

Lengths findLengths(const Context& context, const Dump& dump, const Settings& settings,
                    const std::function<intake::Batch()>& makeBatch) {
  if (!dump.doubt.empty()) {
    fail("may not hold the lengths that it seems to. {} Save one plain whole number on each line.",
         dump.doubt);
  }
  const intake::Batch whole = settings.has(options::batch)
                                  ? makeBatch()
                                  : intake::Batch{.fields = intake::mappedFields(dump, settings)};
  if (const intake::Field* field = whole.find(lengthsRole)) {
    return lengthsIn(context, *field, dump.format == "text");
  }
  refuseStrayItem(whole);
  if (const std::vector<const intake::Field*> rows = whole.findList(lengthsRole); !rows.empty()) {
    return lengthsOfRows(context, rows);
  }

  if (const intake::Batch batch = makeBatch();
      intake::isCollated(batch) && batch.find(intake::roles::ids) != nullptr) {
    return lengthsOfBatch(context, batch);
  }
  if (std::ranges::count_if(whole.fields, &Entry::tensor) != 1) {
    fail(
        "has no lengths, seq_lens or seq_lengths. Its tensors are: {}. Name one with --map "
        "lengths=NAME.",
        dump.tensorList());
  }
  return lengthsIn(context, *std::ranges::find_if(whole.fields, &Entry::tensor),
                   dump.format == "text");
}

Lengths lengthsOfBatch(const Context& context, const intake::Batch& batch) {
  if (const auto defect = std::ranges::find(batch.defects, true, &intake::Defect::isCertain);
      defect != batch.defects.end()) {
    fail("cannot be planned: {}. Correct that first.", defect->text());
  }
  if (packing::hasReplacements(batch)) {
    return {"the batch's spliced sequences", packing::summarisePack(context, batch).lengths};
  }
  return {"the batch's sequences",
          intake::readCollated(context, batch).sequences.lengths.download(context.device)};
}

}  // namespace batchscope::plan
