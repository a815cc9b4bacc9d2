#pragma once

// These find the bounds and sizes, which a flag or the dump may give.

#include <string>
#include <vector>

#include "engine/bev/declarations.h"
#include "engine/core/context.h"

namespace batchscope::bev {

/// A few numbers, from a flag or else from the dump.
struct Numbers {
  std::string name;            ///< It is the tensor's name, even if they came from a flag.
  std::vector<double> values;  ///< It is empty if neither a flag nor the dump has them.
  bool areFloat64 = true;

  bool exist() const { return !values.empty(); }
};

/// The three numbers LO, HI and STEP of an axis.
struct Bound : Numbers {
  double low() const { return values.at(0); }

  double high() const { return values.at(1); }

  double step() const { return values.at(2); }

  double steps() const { return (high() - low()) / step(); }

  bool isWhole() const;

  /// A last, partial step counts as a depth bin, but not as a cell.
  double cellCount() const;
  double binCount() const;
};

/// Returns the numbers of a flag, or else the dump's. `option` must be that of a bound, the input
/// size, the downsampling or the grid's shape.
Numbers findNumbers(const Context& context, const intake::Batch& batch, const Option& option);

/// Returns the numbers that the dump stores under a name, which may be none.
Numbers storedNumbers(const Context& context, const intake::Batch& batch, std::string_view name);

/// Gives the dump's numbers, rounded to seven digits, to each option of findNumbers that has no
/// value yet.
void copyStoredNumbers(const Context& context, intake::Batch& batch);

}  // namespace batchscope::bev
