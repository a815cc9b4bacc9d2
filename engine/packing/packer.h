#pragma once

#include "engine/packing/pack_input.h"
#include "engine/packing/pack_summary.h"
#include "kernels/packing/slots.h"

namespace batchscope::packing {

/// One run of the packing kernels, with what they leave on the device. The constructor's time and
/// memory follow the number of tokens. Only those of layOut() follow the number of slots.
class Packer {
 public:
  /// Throws Error for a batch that cannot be packed.
  Packer(const Context& context, const intake::Batch& batch, Splicing splicing = Splicing::Done);

  const PackInput& input() const { return input_; }

  const TokenRows& tokens() const { return tokens_; }

  const MarkedTokens& marked() const { return marked_; }

  const PackSummary& summary() const { return summary_; }

  Slots layOut() const;

  /// Returns the row of each slot's vector, in a table that holds the embeddings and then the
  /// replacements' vectors.
  Buffer<const int64_t> vectorRows(const Slots& slots) const;

 private:
  void requireOneReplacementEach() const;
  void requireNoEmptySequence() const;
  void summarise();

  Context context_;
  PackInput input_;
  TokenRows tokens_;
  MarkedTokens marked_;
  SplicedRows spliced_;
  Placement placement_;
  PackSummary summary_;
};

}  // namespace batchscope::packing
