#pragma once

// Dumped position ids against those of each variant.

#include <vector>

#include "engine/positions/expansion.h"
#include "engine/positions/verdicts.h"
#include "kernels/positions/ids.h"

namespace batchscope::positions {

struct VariantMatch {
  const Variant* variant = nullptr;
  bool isAccepted = false;
  int64_t differing = 0;
  Buffer<const uint8_t> marks;  ///< Difference
};

class Comparison {
 public:
  /// The prompt must have dumpedAxes, and outlive this.
  Comparison(const Context& context, const PreparedPrompt& prepared);

  const LoadedPositions& dumped() const { return dumped_; }

  std::vector<const Variant*> matches() const;

  /// The accepted variant with the fewest differing tokens.
  const VariantMatch& closest() const;

  bool isAccepted() const { return closest().differing == 0; }

  void report(Verdicts& verdicts) const;

 private:
  void reportMismatch(Verdicts& verdicts) const;
  bool reportOffsets(Verdicts& verdicts, bool ofLaterSequences) const;
  std::string foundAndExpected(int64_t token, const Variant& variant) const;

  Device& device_;
  const PreparedPrompt& prepared_;
  std::string tensor_;
  LoadedPositions dumped_;
  std::vector<VariantMatch> variants_;
};

}  // namespace batchscope::positions
