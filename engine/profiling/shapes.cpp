#include "engine/profiling/shapes.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::profiling {
namespace {

constexpr std::array<QueryDtype, 12> dtypesOfQueries{{
    {"bfloat16", "DT_BF16", 2},
    {"float16", "DT_BF16", 2},
    {"float32", "FLOAT", 4},
    {"int8", "INT8", 1},
    {"int32", "INT32", 4},
    {"int64", "INT64", 8},
    {"bool", "BOOL", 1},
    {"uint8", "", 1},
    {"float8_e4m3fn", "", 1},
    {"float8_e5m2", "", 1},
    {"int16", "", 2},
    {"float64", "", 8},
}};

/// Returns the bytes of a table dtype by which times are scaled, or 0 if they are not known.
int scalingWidthOf(std::string_view dtype) {
  using Width = std::pair<std::string_view, int>;
  static constexpr std::array<Width, 11> widths{{{"INT8", 1},
                                                 {"DT_INT8", 1},
                                                 {"DT_BF16", 2},
                                                 {"DT_FLOAT16", 2},
                                                 {"INT16", 2},
                                                 {"FLOAT", 4},
                                                 {"DT_FLOAT", 4},
                                                 {"INT32", 4},
                                                 {"DT_INT32", 4},
                                                 {"INT64", 8},
                                                 {"DT_INT64", 8}}};
  const auto* found = std::ranges::find(widths, dtype, &Width::first);
  return found == widths.end() ? 0 : found->second;
}

}  // namespace

int64_t times(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? largestProduct
                                                : std::min(product, largestProduct);
}

int64_t elementsOf(Sizes shape) {
  int64_t elements = 1;
  for (const int64_t size : shape) {
    elements = times(elements, size);
  }
  return elements;
}

bool areEqual(Sizes a, Sizes b) {
  return std::ranges::equal(a, b);
}

Sizes strip(Sizes shape) {
  return shape.size() >= 2 && shape[0] == 1 ? shape.subspan(1) : shape;
}

Sizes core(Sizes shape) {
  return shape.size() >= 3 ? strip(shape) : shape;
}

bool pads(int64_t padded, int64_t size) {
  const auto roundsUpTo = [=](int64_t multiple) {
    return padded % multiple == 0 && padded - size < multiple;
  };
  return padded > size &&
         (roundsUpTo(16) || roundsUpTo(32) || roundsUpTo(64) || (size >= 64 && roundsUpTo(8)));
}

bool pads(Sizes padded, Sizes shape) {
  return std::ranges::equal(padded, shape,
                            [](int64_t a, int64_t b) { return a == b || pads(a, b); });
}

std::optional<int64_t> alignedSize(Sizes row, Sizes wanted) {
  if (row.size() == wanted.size() + 1) {
    row = strip(row);
  }
  return areEqual(row.subspan(1), wanted.subspan(1)) ? std::optional(row[0]) : std::nullopt;
}

Shape foldFront(Sizes shape) {
  return {times(shape[0], shape[1]), shape[2]};
}

std::string operandsText(std::span<const Operand> operands) {
  std::vector<std::string> texts;
  for (const Operand& operand : operands) {
    texts.push_back(fmt::format("{} {}", fmt::join(operand.shape, ","), operand.dtype));
  }
  return fmt::format("{}", fmt::join(texts, "; "));
}

std::span<const QueryDtype> queryDtypes() {
  return dtypesOfQueries;
}

const QueryDtype& queryDtypeNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const QueryDtype& dtype : dtypesOfQueries) {
    if (name == dtype.name || (name.starts_with("torch.") && name.substr(6) == dtype.name)) {
      return dtype;
    }
    names.emplace_back(dtype.name);
  }
  fail("the dtype {} is unknown. The dtypes are: {}.", name, listed(names));
}

std::optional<double> scaleBetween(std::string_view rowDtype, std::string_view wantedDtype) {
  const double own = scalingWidthOf(rowDtype);
  const double wanted = scalingWidthOf(wantedDtype);
  return own > 0 && wanted > 0 ? std::optional(wanted / own) : std::nullopt;
}

}  // namespace batchscope::profiling
