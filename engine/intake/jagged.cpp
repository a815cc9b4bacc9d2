#include "engine/intake/jagged.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "engine/core/element.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"

namespace batchscope::intake {
namespace {

struct Jagged {
  const Tensor* values = nullptr;
  const Tensor* offsets = nullptr;
  const Tensor* lengths = nullptr;  ///< Without lengths, a row ends where the next begins.
  const Tensor* strides = nullptr;  ///< Only the strided layout has these.
  int64_t raggedAxis = 1;           ///< It counts the axis of the rows too.
  bool isListed = false;

  /// Returns whether each row is [axes, length], as verl keeps 3D position ids.
  bool hasAxes() const {
    return values->rank() == 2 && raggedAxis == 2 &&
           (values->shape()[0] == 3 || values->shape()[0] == 4);
  }

  Tensor row(int64_t first, int64_t length) const {
    if (!hasAxes()) {
      return values->part(first, length);
    }
    const Shape& shape = values->shape();
    std::vector<Tensor> axes;
    axes.reserve(shape[0]);
    for (int64_t axis = 0; axis < shape[0]; ++axis) {
      axes.push_back(values->part(axis * shape[1] + first, length));
    }
    return concatenate(std::move(axes), values->dtype(), {shape[0], length});
  }

  bool hasPlainRows() const {
    const auto isIndexList = [](const Tensor* tensor) {
      return tensor != nullptr && tensor->rank() == 1 && isInteger(tensor->dtype());
    };
    return values != nullptr && (values->rank() == 1 || hasAxes()) && isIndexList(offsets) &&
           (lengths == nullptr || isIndexList(lengths));
  }

  int64_t rowCount() const {
    return lengths != nullptr ? std::min(lengths->size(), offsets->size())
                              : std::max<int64_t>(offsets->size() - 1, 0);
  }
};

using JaggedByName = std::unordered_map<std::string_view, Jagged>;

JaggedByName findJagged(const Dump& dump) {
  JaggedByName found;
  for (const RecordEntry& record : dump.records) {
    if (record.className.ends_with("._rebuild_njt")) {
      found.emplace(record.name, Jagged());
    }
  }
  for (const Entry& entry : dump.entries) {
    const auto jagged = found.find(names::parentOf(names::parentOf(entry.name)));
    if (jagged == found.end()) {
      continue;
    }
    if (names::endsIn(entry.name, "0.values")) {
      jagged->second.values = entry.tensor();
    } else if (names::endsIn(entry.name, "0.offsets")) {
      jagged->second.offsets = entry.tensor();
    } else if (names::endsIn(entry.name, "0.lengths")) {
      jagged->second.lengths = entry.tensor();
    } else if (names::endsIn(entry.name, "0.strides")) {
      jagged->second.strides = entry.tensor();
    } else if (const auto* axis = std::get_if<int64_t>(entry.attribute());
               axis != nullptr && names::endsIn(entry.name, "0._ragged_idx")) {
      jagged->second.raggedAxis = *axis;
    }
  }
  std::erase_if(found, [](const auto& named) { return !named.second.hasPlainRows(); });
  return found;
}

/// Returns a tensor's first numbers as doubles, so that absurd values cannot overflow.
std::vector<double> firstNumbersOf(const Tensor& tensor, int64_t most) {
  Progress unwatched;
  const Bytes bytes = tensor.bytes(unwatched);
  std::vector<double> numbers(std::min(tensor.size(), most));
  for (int64_t index = 0; index < std::ssize(numbers); ++index) {
    numbers[index] = toDouble(elementAt(bytes, tensor.dtype(), index));
  }
  return numbers;
}

std::vector<Entry> rowsOf(std::string_view name, const Jagged& jagged, CutBudget& budget) {
  const int64_t count = jagged.rowCount();
  budget.charge(name, count);
  const std::vector<double> offsets = firstNumbersOf(*jagged.offsets, count + 1);
  const std::vector<double> lengths =
      jagged.lengths != nullptr ? firstNumbersOf(*jagged.lengths, count) : std::vector<double>();
  if (jagged.strides != nullptr &&
      std::ranges::count(firstNumbersOf(*jagged.strides, count), 1.0) != count) {
    return {{std::string(name), Skipped{"its rows are not contiguous"}}};
  }

  std::vector<Entry> rows;
  int64_t total = 0;
  for (int64_t row = 0; row < count; ++row) {
    const double first = offsets[row];
    const double length = jagged.lengths != nullptr ? lengths[row] : offsets[row + 1] - first;
    if (first < 0 || length < 0 ||
        first + length > static_cast<double>(jagged.values->shape().back())) {
      return {{std::string(name),
               Skipped{fmt::format("its row {} runs from {} to {}, and it has {} values", row,
                                   first, first + length, jagged.values->shape().back())}}};
    }
    // Rows may overlap, and so hold far more than the values do.
    total += static_cast<int64_t>(length);
    requireMemory(total, sizeOf(jagged.values->dtype()), "the jagged rows");
    rows.push_back({names::join(name, std::to_string(row)),
                    jagged.row(static_cast<int64_t>(first), static_cast<int64_t>(length))});
  }
  return rows;
}

JaggedByName::iterator ownerOf(std::string_view name, JaggedByName& all) {
  while (!name.empty()) {
    name = names::parentOf(name);
    if (const auto owner = all.find(name); owner != all.end()) {
      return owner;
    }
  }
  return all.end();
}

}  // namespace

Dump withJaggedRows(const Dump& dump, CutBudget& budget) {
  JaggedByName all = findJagged(dump);
  Dump result = dump;
  if (all.empty()) {
    return result;
  }
  result.entries.clear();
  for (const Entry& entry : dump.entries) {
    const auto owner = ownerOf(entry.name, all);
    if (owner == all.end()) {
      result.entries.push_back(entry);
    } else if (!std::exchange(owner->second.isListed, true)) {
      std::ranges::move(rowsOf(owner->first, owner->second, budget),
                        std::back_inserter(result.entries));
    }
  }
  std::erase_if(result.records,
                [&all](const RecordEntry& record) { return all.contains(record.name); });
  return result;
}

}  // namespace batchscope::intake
