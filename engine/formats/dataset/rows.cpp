#include "engine/formats/dataset/rows.h"

#include <algorithm>
#include <cmath>

#include "engine/core/element.h"

namespace batchscope::formats {

std::optional<int64_t> WantedColumn::integerOf(double value) const {
  const bool isTaken =
      floats == Floats::Rounded || (floats == Floats::IfWhole && value == std::floor(value));
  if (!isTaken || std::isnan(value) || std::abs(value) >= 0x1p62) {
    return std::nullopt;
  }
  return static_cast<int64_t>(value < 0 ? std::floor(value) : std::ceil(value));
}

Values Values::of(const std::vector<int64_t>& integers) {
  return {DType::Int64, HostArray<int64_t>::copyOf(integers).as<std::byte>()};
}

int64_t Values::at(int64_t index) const {
  return std::visit([](auto value) { return static_cast<int64_t>(value); },
                    elementAt(bytes, dtype, index));
}

Values Values::slice(IndexRange range) const {
  return {dtype, bytes.slice(range.begin * sizeOf(dtype), range.size() * sizeOf(dtype))};
}

Values joined(const std::vector<Values>& parts) {
  std::vector<Values> filled;
  std::ranges::copy_if(parts, std::back_inserter(filled),
                       [](const Values& part) { return part.size() > 0; });
  if (filled.size() <= 1) {
    return filled.empty() ? Values() : filled.front();
  }
  const DType dtype = filled.front().dtype;
  if (std::ranges::count(filled, dtype, &Values::dtype) < std::ssize(filled)) {
    std::vector<int64_t> integers;
    for (const Values& part : filled) {
      for (int64_t index = 0; index < part.size(); ++index) {
        integers.push_back(part.at(index));
      }
    }
    return Values::of(integers);
  }

  int64_t size = 0;
  for (const Values& part : filled) {
    size += part.bytes.size();
  }
  Bytes bytes(size);
  std::byte* next = bytes.data();
  for (const Values& part : filled) {
    next = std::copy_n(part.bytes.begin(), part.bytes.size(), next);
  }
  return {dtype, bytes};
}

void ColumnBuilder::addHole(std::string_view column, std::string_view what) {
  const int64_t row = std::ssize(offsets_) - 1;
  const int64_t place = std::ssize(values_) - offsets_.back();
  if (flaws_.empty() || flaws_.back().row != row) {
    flaws_.push_back({row, Flaw::Kind::Holes, fmt::format("{}[{}] is {}", column, place, what)});
  }
  flaws_.back().holes.push_back(place);
  add(0);
}

void ColumnBuilder::failRow(Flaw::Kind kind, std::string problem) {
  flaws_.push_back({std::ssize(offsets_) - 1, kind, std::move(problem)});
  endRow();
}

std::optional<Column> ColumnBuilder::finish() {
  if (std::ranges::count(flaws_, Flaw::Kind::Missing, &Flaw::kind) == std::ssize(offsets_) - 1) {
    return std::nullopt;
  }
  return Column{Values::of(values_), HostArray<int64_t>::copyOf(offsets_), std::move(flaws_)};
}

}  // namespace batchscope::formats
