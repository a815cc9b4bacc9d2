#pragma once

// This file compares dumped position ids with those of each variant.

#include <vector>

#include "engine/positions/expansion.h"
#include "kernels/positions/ids.h"

namespace batchscope::positions {

struct VariantMatch {
  const Variant* variant = nullptr;
  bool isAccepted = false;
  int64_t differing = 0;
  Buffer<const uint8_t> marks;  ///< Each token has a Difference.
};

/// Returns the dumped ids of a prompt that has dumpedAxes.
LoadedPositions loadDumpedPositions(const Context& context, const PreparedPrompt& prepared);

class Comparison {
 public:
  /// The prompt must have dumpedAxes, and outlive this.
  Comparison(const Context& context, const PreparedPrompt& prepared);

  const LoadedPositions& dumped() const { return dumped_; }

  std::vector<const Variant*> matches() const;

  /// Returns the accepted variant with the fewest differing tokens.
  const VariantMatch& closest() const;

  bool isAccepted() const { return closest().differing == 0; }

  const std::vector<VariantMatch>& matchOfEach() const { return variants_; }

  /// Returns a StepMark for each token of the dump, which needs no grids.
  Buffer<const uint8_t> stepMarks() const;

  /// Returns the name of the dumped ids.
  const std::string& tensor() const { return tensor_; }

  /// Says what the dump has at a token, and what the variant would give it.
  std::string foundAndExpected(int64_t token, const Variant& variant) const;

 private:
  Device& device_;
  const PreparedPrompt& prepared_;
  std::string tensor_;
  LoadedPositions dumped_;
  std::vector<VariantMatch> variants_;
};

}  // namespace batchscope::positions
