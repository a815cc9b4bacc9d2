#pragma once

// The bounds and sizes, which a flag or the dump may give.

#include <string>
#include <vector>

#include "engine/bev/declarations.h"
#include "engine/core/context.h"

namespace batchscope::bev {

/// A few numbers, from a flag or else from the dump.
struct Numbers {
  std::string name;            ///< of the tensor, whether or not they came from one
  std::vector<double> values;  ///< empty if there are none
  bool areFloat64 = true;

  bool exist() const { return !values.empty(); }
};

/// LO, HI and STEP.
struct Bound : Numbers {
  double low() const { return values.at(0); }

  double high() const { return values.at(1); }

  double step() const { return values.at(2); }

  double steps() const { return (high() - low()) / step(); }

  bool isWhole() const;

  /// A fraction of a step makes a bin of depth, but no cell.
  double cellCount() const;
  double binCount() const;
};

/// `option` is that of a bound, the input size, the downsampling or the grid's shape.
Numbers findNumbers(const Context& context, const intake::Batch& batch, const Option& option);

/// Returns the numbers that the dump stores under a name, which may be none.
Numbers storedNumbers(const Context& context, const intake::Batch& batch, std::string_view name);

/// Gives each of those options that has no value the dump's numbers, shortened.
void copyStoredNumbers(const Context& context, intake::Batch& batch);

}  // namespace batchscope::bev
