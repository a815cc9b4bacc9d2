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

struct Table;

/// Where a latency comes from.
enum class Basis : uint8_t { Measured, Interpolated, Partial, Miss };

/// Returns a name such as "MEASURED".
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

/// Returns a name such as "out_of_range".
std::string_view nameOf(Miss miss);

struct Answer {
  /// Returns the answer's parts, or the answer itself if it has none.
  std::span<const Answer> lookUps() const {
    return parts.empty() ? std::span(this, 1) : std::span(parts);
  }

  /// Says in plain words how the answer came about.
  std::string story() const;

  /// Returns the part of the story that tells where the number comes from.
  std::string originText() const;

  /// Tells the range, and our best estimate if that differs from the answer. It is empty for a
  /// measured answer.
  std::string rangeStory() const;

  Basis basis = Basis::Miss;
  Miss miss = Miss::None;
  double microseconds = 0;
  double confidence = 0;
  /// It lies around the value by `auto`, which is our best estimate whatever the method was.
  TimeRange range;
  std::string warning;  ///< It says that the method is far worse than `auto` on this table.

  /// It holds the text of story(), except for the part that is made from an estimate's own figures.
  std::string remark;
  bool isFree = false;

  std::optional<OpPart> asked;  ///< It is set if the query got as far as a look-up in the tables.

  /// It names the table that answered, or after a miss the first that might have.
  std::string kernel;

  /// These are the row of a match, or the two rows of a bracket. For out_of_range, they are the
  /// ends of the range.
  std::vector<Sample> sources;
  bool isPadded = false;

  /// These are the points that were interpolated in, or that lay beside x.
  std::shared_ptr<const PointSet> set;
  std::string tableOfSet;
  double x = 0;
  Method method = Method::Linear;
  bool isMethodChosen = false;  ///< It is set if `auto` chose the method.

  /// These tables were searched, and have bad rows. One of those might have been the better answer.
  std::vector<const Table*> withBadRows;
  std::vector<Answer> parts;
};

void writeAnswer(JsonWriter& json, const Answer& answer);

/// Writes a time, of which 0 means that there is none.
void writeTimeOrNull(JsonWriter& json, double microseconds);

/// Writes the keys best_us, low_us and high_us.
void writeRange(JsonWriter& json, const TimeRange& range);

/// Writes x, which is most often a count and is then written without a fraction.
void writeX(JsonWriter& json, double x);

}  // namespace batchscope::profiling
