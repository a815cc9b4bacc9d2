#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/json_writer.h"
#include "engine/profiling/curves/point_set.h"
#include "engine/profiling/queries/needs.h"

namespace batchscope::profiling {

/// Where a latency comes from.
enum class Basis : uint8_t { Measured, Interpolated, Partial, Miss };

/// "MEASURED"
std::string_view nameOf(Basis basis);

enum class Miss : uint8_t {
  None,
  Unmapped,
  BadMapping,
  UnsupportedMode,
  InvalidQuery,
  DtypeUnmapped,
  CsvNotFound,
  LfsPointer,
  BadTable,
  CsvFormatRaw,
  EpSizeNotConfigured,
  AmbiguousTier,
  ShapeMismatch,
  OutOfRange,
  SubKernelMiss,
};

/// "out_of_range"
std::string_view nameOf(Miss miss);

struct Answer {
  /// Its parts, or else itself.
  std::span<const Answer> lookUps() const {
    return parts.empty() ? std::span(this, 1) : std::span(parts);
  }

  /// How it came about, in plain words.
  std::string story() const;

  Basis basis = Basis::Miss;
  Miss miss = Miss::None;
  double microseconds = 0;
  double confidence = 0;

  /// All of the story, but for what an estimate's own figures tell.
  std::string remark;
  bool isFree = false;

  std::optional<OpPart> asked;  ///< if it came to a look-up
  std::string kernel;  ///< the table that answered; after a miss, the first that might have

  /// The row of a match, or the two of a bracket. For out_of_range, the ends of the range.
  std::vector<Sample> sources;
  bool isPadded = false;

  /// What was interpolated in, or lay beside x.
  std::shared_ptr<const PointSet> set;
  std::string tableOfSet;
  double x = 0;
  Method method = Method::Linear;
  bool isMethodChosen = false;  ///< by auto

  std::vector<Answer> parts;
};

void writeAnswer(JsonWriter& json, const Answer& answer);

/// x is most often a count, and is then written without a fraction.
void writeX(JsonWriter& json, double x);

}  // namespace batchscope::profiling
