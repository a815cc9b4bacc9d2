#include "engine/intake/lengths.h"

#include <algorithm>

#include "engine/core/memory.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"

namespace batchscope::intake {
namespace {

constexpr std::string_view paddedLengthsName = "seq_lens_padded";

/// Returns the table of that name, or its ragged rows, if it has a row for each of the batch's.
RaggedRows lengthTableOf(const Batch& batch, std::string_view name, int64_t rows) {
  if (const Field* field = batch.find(name)) {
    const Shape shape = asRows(field->tensor()->shape());
    const bool fits = shape.size() == 2 && shape[0] == rows && isInteger(field->tensor()->dtype());
    return fits && rows > 0 ? RaggedRows{field} : RaggedRows();
  }
  const RaggedRows ragged = batch.findRagged(name);
  return std::ssize(ragged) == rows ? ragged : RaggedRows();
}

std::pair<std::string_view, RaggedRows> realLengthsOf(const Batch& batch, int64_t rows) {
  for (const std::string_view name : roles::lengthNames) {
    if (RaggedRows table = lengthTableOf(batch, name, rows); !table.empty()) {
      return {name, std::move(table)};
    }
  }
  return {};
}

OffsetTensor summed(const Context& context, std::string_view name, const RaggedRows& table,
                    int64_t rows, int64_t leastEnd) {
  int64_t longest = 0;
  for (const Field* part : table) {
    longest = std::max(longest, part->tensor()->shape().back());
  }
  const int64_t width = longest + 2;
  requireMemory(rows, width * int64_t{sizeof(int64_t)}, "summing the lengths");
  std::vector<int64_t> offsets(rows * width, -1);
  int64_t row = 0;
  for (const Field* part : table) {
    const HostArray<int64_t> lengths = context.integersOnHost(*part->tensor());
    const Shape shape = asRows(part->tensor()->shape());
    for (int64_t line = 0; line < shape[0]; ++line, ++row) {
      int64_t entry = row * width;
      offsets[entry] = 0;
      for (const int64_t length : lengths.slice(line * shape[1], shape[1])) {
        if (length >= 0) {
          offsets[entry + 1] = offsets[entry] + std::min(length, options::largestSize);
          ++entry;
        }
      }
      if (offsets[entry] < leastEnd || entry == row * width) {
        offsets[entry + 1] = leastEnd;
      }
    }
  }
  return {name, table.front(), rows, HostArray<int64_t>::copyOf(offsets), true};
}

}  // namespace

bool listsLengths(const Batch& batch, int64_t rows) {
  const auto listsSeveral = [](const Field* part) { return part->tensor()->shape().back() > 1; };
  return !lengthTableOf(batch, paddedLengthsName, rows).empty() ||
         std::ranges::any_of(realLengthsOf(batch, rows).second, listsSeveral);
}

Offsets offsetsOfLengths(const Context& context, const Batch& batch, int64_t rows, int64_t width) {
  const auto [name, real] = realLengthsOf(batch, rows);
  const RaggedRows padded = lengthTableOf(batch, paddedLengthsName, rows);
  Offsets offsets{padded.empty() ? summed(context, name, real, rows, width)
                                 : summed(context, paddedLengthsName, padded, rows, 0)};
  if (!real.empty()) {
    offsets.real = summed(context, name, real, rows, 0);
  }
  return offsets;
}

}  // namespace batchscope::intake
