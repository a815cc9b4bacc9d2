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

/// Products of sizes are capped at this value, which leaves room to add two of them.
inline constexpr int64_t largestProduct = INT64_MAX / 4;

/// The most that padding adds to a size.
inline constexpr int64_t mostPadding = 63;

/// A tensor of a row or of a query. The dtype has the name that tables use for it.
struct Operand {
  Shape shape;
  std::string dtype;
  std::string format;
};

int64_t times(int64_t a, int64_t b);
int64_t elementsOf(Sizes shape);

bool areEqual(Sizes a, Sizes b);

/// Returns the shape without one leading 1, provided that another size is left.
Sizes strip(Sizes shape);

/// Returns the shape without one leading 1, provided that two sizes are left.
Sizes core(Sizes shape);

bool pads(int64_t padded, int64_t size);

/// Returns whether each size of `padded` equals that of `shape`, or is that size after padding.
bool pads(Sizes padded, Sizes shape);

/// Returns the row's first size, if it differs from `wanted` in nothing else but a leading 1.
std::optional<int64_t> alignedSize(Sizes row, Sizes wanted);

/// Turns the shape (a, b, c) into (a * b, c).
Shape foldFront(Sizes shape);

/// Returns a text such as "128,4096 DT_BF16; 4096 FLOAT".
std::string operandsText(std::span<const Operand> operands);

/// A dtype of queries.
struct QueryDtype {
  std::string_view name;
  std::string_view inTables;  ///< It is empty if tables have no name for the dtype.
  int64_t bytes = 0;
};

std::span<const QueryDtype> queryDtypes();

/// Throws Error, listing the dtypes, for an unknown one.
const QueryDtype& queryDtypeNamed(std::string_view name);

/// Returns the factor that turns the time of one table dtype into that of another, or nothing if
/// the width of either is not known.
std::optional<double> scaleBetween(std::string_view rowDtype, std::string_view wantedDtype);

}  // namespace batchscope::profiling
