#pragma once

// The shapes and dtypes of rows and queries, and how they may differ and still agree.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/core/tensor.h"

namespace batchscope::profiling {

using Sizes = std::span<const int64_t>;

/// Products stop here, which leaves room to add two of them.
inline constexpr int64_t largestProduct = INT64_MAX / 4;

/// The most that padding adds to a size.
inline constexpr int64_t mostPadding = 63;

/// A tensor of a row or of a query. The dtype is by its name in tables.
struct Operand {
  Shape shape;
  std::string dtype;
  std::string format;
};

int64_t times(int64_t a, int64_t b);
int64_t elementsOf(Sizes shape);

bool areEqual(Sizes a, Sizes b);

/// Without one leading 1, if another size is left.
Sizes strip(Sizes shape);

/// Without one leading 1, if two sizes are left.
Sizes core(Sizes shape);

bool pads(int64_t padded, int64_t size);

/// Whether each size equals or pads the other's.
bool pads(Sizes padded, Sizes shape);

/// The row's first size, if it differs from `wanted` in nothing else but a leading 1.
std::optional<int64_t> alignedSize(Sizes row, Sizes wanted);

/// (a, b, c) as (a * b, c).
Shape foldFront(Sizes shape);

/// "128,4096 DT_BF16; 4096 FLOAT"
std::string operandsText(std::span<const Operand> operands);

/// A dtype of queries.
struct QueryDtype {
  std::string_view name;
  std::string_view inTables;  ///< empty if tables have no name for it
  int64_t bytes = 0;
};

std::span<const QueryDtype> queryDtypes();

/// Throws Error, listing the dtypes, for an unknown one.
const QueryDtype& queryDtypeNamed(std::string_view name);

/// What a time is multiplied by to stand for another table dtype. Nothing if either has no width.
std::optional<double> scaleBetween(std::string_view rowDtype, std::string_view wantedDtype);

}  // namespace batchscope::profiling
