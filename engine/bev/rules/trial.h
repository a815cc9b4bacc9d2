#pragma once

#include <functional>

#include "engine/bev/problem.h"
#include "engine/report/collector.h"
#include "kernels/bev/value_faults.h"

namespace batchscope::bev {

/// A supplied tensor, read one way, beside one reference.
class Trial {
 public:
  Trial(const Context& context, const NamedTensor& supplied, const StoredElements& elements,
        const Arrangement& arrangement, ReferenceSums reference, const ReferenceSums& slack = {});

  int64_t count(uint8_t excess) const;

  bool fits(uint8_t excess) const { return count(excess) == 0; }

  const Buffer<const uint8_t>& excesses() const { return excesses_; }

  /// Reports the elements that have that excess. Returns null, and adds no finding, if the tensor
  /// fits.
  Finding* report(Collector& collector, const Rule& rule, uint8_t excess,
                  std::string_view how) const;

 private:
  double expectedAt(int64_t offset) const;

  const Context* context_;
  const NamedTensor* supplied_;
  Arrangement arrangement_;
  ReferenceSums reference_;
  Buffer<const uint8_t> excesses_;
};

/// Where we have built the ranks, the user's code may have put a point on a border into the next
/// cell. So a result may be off by the terms of such points.
class Borders {
 public:
  /// Given operands whose points are the candidates of candidatesOnBorders, it sums their terms.
  using Sum = std::function<ReferenceSums(const Operands& candidates)>;

  Borders(const Context& context, const Problem& problem, Sum sum)
      : context_(context), problem_(problem), sum_(std::move(sum)) {}

  /// Returns the trial with the slack of float32. It has that of TF32 instead if very many elements
  /// are off, and that slack clears nine in ten of them.
  Trial fairestTrial(const NamedTensor& supplied, const StoredElements& elements,
                     const Arrangement& arrangement, const ReferenceSums& reference) const;

  /// Returns whether any trial so far has taken the slack of TF32.
  bool hasUsedTf32() const { return hasUsedTf32_; }

 private:
  const ReferenceSums& slackOf(bool isTf32) const;

  const Context& context_;
  const Problem& problem_;
  Sum sum_;
  mutable std::array<std::optional<ReferenceSums>, 2> slacks_;
  mutable bool hasUsedTf32_ = false;
};

}  // namespace batchscope::bev
