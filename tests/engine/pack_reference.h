#pragma once

// Packing, one token at a time, in the plainest way. It shares no code with the kernels.

#include <map>
#include <optional>
#include <string>

#include "tests/support/builders.h"

namespace batchscope::test {

/// A random batch. Every token and every frame has a vector of its own, and none is zero.
struct PackCase {
  static constexpr int64_t ignored = -100;
  static constexpr int64_t channels = 3;

  enum class Form : uint8_t { Padded, Masked, Flat };

  struct Token {
    int64_t id = 0;
    int64_t target = 0;
    bool inLoss = true;
    bool attended = true;
    int64_t frames = 0;  ///< if it turns out to be a kept placeholder
  };

  Form form = Form::Padded;
  std::vector<std::vector<Token>> rows;
  std::optional<int64_t> padId;
  int64_t cp = 1;
  int64_t tp = 1;
  int64_t alignment = 1;

  /// Call it inside a RapidCheck property.
  static PackCase generate();

  std::string geometryFlags() const;
  intake::Batch toBatch(const std::string& extraFlags) const;
};

struct ReferenceLayout {
  Ints ids;
  Ints labels;
  Ints positions;
  Ints attended;
  Ints tokens;  ///< flat indices into the input, or -1
  std::vector<double> vectors;
  Ints offsets{0};

  ReferenceLayout gathered(const Ints& slots) const;
};

ReferenceLayout referenceThd(const PackCase& batch);
ReferenceLayout referenceBshd(const PackCase& batch);
Ints referenceRankSlots(const Ints& offsets, int64_t cp, int64_t rank);
int64_t shortRowsOpeningWithATarget(const PackCase& batch);

/// The offenders of each rule that has any.
std::map<std::string, Ints> referenceWarnings(const PackCase& batch);

}  // namespace batchscope::test
