#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the fuzzer runs, and what the tests replay.

namespace batchscope::fuzz {

struct Target {
  std::string_view name;
  /// Refusing the input with an Error is fine. Any other exception is a fault.
  void (*take)(const std::string& input);
  /// Sound inputs, besides those in `tests/fuzz/seeds/NAME`.
  std::vector<std::string> (*makeSeeds)() = nullptr;

  /// Returns whether the input was taken, and lets only faults escape.
  bool run(const std::string& input) const;
  std::vector<std::string> seeds() const;
  /// The inputs in `tests/fuzz/faults/NAME`, each of which once showed a fault.
  std::vector<std::string> pastFaults() const;
};

std::span<const Target> allTargets();

}  // namespace batchscope::fuzz
