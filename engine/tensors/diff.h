#pragma once

#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/core/dump.h"
#include "engine/core/element.h"
#include "engine/core/settings.h"
#include "kernels/tensors/compare.h"

namespace batchscope::tensors {

inline constexpr Option rtolOption{
    .name = "rtol",
    .type = OptionType::Real,
    .label = "Relative tolerance",
    .help = "Floats differ if |a - b| is above atol + rtol * |b|",
    .valueName = "R",
    .defaultValue = "0",
};

inline constexpr Option atolOption{
    .name = "atol",
    .type = OptionType::Real,
    .label = "Absolute tolerance",
    .help = "See --rtol; integers are always compared exactly",
    .valueName = "T",
    .defaultValue = "0",
};

inline constexpr Option strictDTypeOption{
    .name = "strict-dtype",
    .type = OptionType::Switch,
    .label = "Strict dtypes",
    .help = "Equal values of different dtypes are a difference",
};

inline OptionList diffOptions() {
  return {&rtolOption, &atolOption, &strictDTypeOption};
}

Tolerance toleranceOf(const Settings& settings);

enum class DiffStatus : uint8_t { Equal, DType, Values, Shape };

struct TensorDiff {
  std::string name;
  Tensor a;
  Tensor b;
  DiffStatus status = DiffStatus::Equal;
  Differences differences;
  Element firstA;  ///< These two are the values of the first pair that differs.
  Element firstB;

  /// Returns a text such as "3 of 64 differ, by up to 0.5".
  std::string text() const;
};

struct DumpDiff {
  std::vector<TensorDiff> tensors;  ///< They are in A's order.
  std::vector<std::string> onlyInA;
  std::vector<std::string> onlyInB;
  std::vector<std::string> attributes;   ///< Both dumps have these, with unequal values.
  std::vector<std::string> notCompared;  ///< These cannot be read, in one dump or in both.

  int64_t differingTensors() const;
  bool equal() const;

  /// Returns a text such as "2 of 5 tensors different, 1 only in A".
  std::string headline() const;

  /// Returns what `diff --json` prints.
  std::string toJson() const;
};

/// Pairs tensors by name, or, if each dump has just one, those two. Throws Error if the dumps hold
/// nothing to compare or to miss.
DumpDiff diffDumps(const Context& context, const Dump& a, const Dump& b, const Settings& settings);

/// Returns a - b as a comparison with no tolerance sees it. It is 0 for two NaNs, and for two
/// infinities of the same sign.
double gapBetween(const Element& a, const Element& b);

/// Returns a float64 tensor that has a - b where they differ, and 0 elsewhere. The two must have
/// the same shape.
Tensor differenceMap(const Context& context, const Tensor& a, const Tensor& b, Tolerance tolerance);

}  // namespace batchscope::tensors
