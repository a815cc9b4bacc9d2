#pragma once

#include <functional>

#include "engine/bev/problem.h"
#include "engine/report/collector.h"
#include "kernels/bev/value_faults.h"

namespace batchscope::bev {

/// How the user's code may have placed the points.
enum class Rounding : uint8_t { Float32, Tf32 };

/// Compares a supplied tensor, read in one arrangement, with one reference.
class Trial {
 public:
  Trial(const Context& context, const NamedTensor& supplied, const StoredElements& elements,
        const Arrangement& arrangement, ReferenceSums reference);

  Trial withSlack(const ReferenceSums& slack, Rounding rounding) const;

  Rounding rounding() const { return rounding_; }

  const ReferenceSums& reference() const { return reference_; }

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
  StoredElements elements_;
  Arrangement arrangement_;
  ReferenceSums reference_;
  Buffer<const uint8_t> excesses_;
  Rounding rounding_ = Rounding::Float32;
};

/// Returns how many values of a result must be off for TF32 to be likelier than a fault.
int64_t manyValuesOf(const ReferenceSums& reference);

/// Where we have built the ranks, the user's code may have put a point on a border into the next
/// cell. So a result may be off by the terms of such points, which are its slack.
class Borders {
 public:
  /// Returns the sums of the terms of these operands, which the result is held against. The groups
  /// are those of their points by cell.
  using Sum = std::function<ReferenceSums(const Operands&, const Groups&)>;

  Borders(const Context& context, const Problem& problem, Sum sum);

  /// Returns the same borders for operands with another depth or feat.
  Borders withValuesOf(const Operands& operands) const;

  /// Repeats a trial with the slack, unless the ranks are the user's own.
  Trial withSlack(const Trial& strict, Rounding rounding) const;

  /// Returns the trial with the slack of float32. It has that of TF32 instead if `leastOff`
  /// elements or more are off, and that slack clears nine in ten of them.
  Trial fairestTrial(const Trial& strict, int64_t leastOff) const;

 private:
  struct Candidates {
    Ranks ranks;
    Groups byCell;
  };

  /// A diagnosis makes many trials, so each of these is worked out once, when it is first needed.
  template <class Value>
  using ByRounding = std::array<std::optional<Value>, 2>;

  const Candidates& candidatesUnder(Rounding rounding) const;
  const ReferenceSums& slackUnder(Rounding rounding) const;

  const Context& context_;
  const Problem& problem_;
  Sum sum_;
  Operands operands_;
  std::shared_ptr<ByRounding<Candidates>> candidates_;
  mutable ByRounding<ReferenceSums> slacks_;
};

}  // namespace batchscope::bev
