#pragma once

// How much work a shape is, so that its time can be shown as a rate.

#include <string>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// It counts the operations of matrix products and of prefill attention, and the bytes of messages
/// and of the cache that decoding reads. For other tables it counts what their curves run along.
class Throughput {
 public:
  /// It points into the table.
  explicit Throughput(const Table& table);

  /// Returns a text such as "TFLOP/s" or "GB/s".
  const std::string& unit() const { return unit_; }

  /// Returns whether it counts operations or bytes, and not just a size.
  bool countsWork() const { return work_ != Work::Plain; }

  /// Says what is counted, as in "2·m·n·k operations".
  std::string_view meaning() const;

  /// Returns the rate of a shape that has a curve's keys, and these sizes on the table's axes.
  double of(const Curve& curve, const std::array<double, mostAxes>& sizes,
            double microseconds) const;

  /// Returns the rate at one x of a curve.
  double along(const Curve& curve, double x, double microseconds) const;

 private:
  enum class Work : uint8_t { Matmul, Prefill, Decode, Elements, MessageBytes, Plain };

  const Table* table_;
  Work work_ = Work::Plain;
  std::string unit_;
};

}  // namespace batchscope::profiling
