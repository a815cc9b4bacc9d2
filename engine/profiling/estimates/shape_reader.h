#pragma once

// From the cells of a query to a place on a surface.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/profiling/estimates/shape_queries.h"
#include "engine/profiling/estimates/surface.h"

namespace batchscope::profiling {

/// Why a shape has no estimate.
struct Refusal {
  /// The later a reason stands here, the nearer the query came to an answer.
  enum class Reason : uint8_t {
    BadQuery,
    MissingAxis,
    UnknownKey,
    AmbiguousKey,
    OutOfRange,
    UnmeasuredRegion,
  };

  /// Returns whether the query is at fault, and no measurement would help.
  bool isOfQuery() const { return reason != Reason::UnknownKey && reason < Reason::OutOfRange; }

  Reason reason = Reason::BadQuery;
  std::string column;  ///< It names the axis or the key at fault, if one is.
  std::string message;
};

/// Returns a name such as "out_of_range".
std::string_view nameOf(Refusal::Reason reason);

struct AskedShape {
  /// If its keys are unknown, it has the sweep whose keys are nearest to them.
  SweptShape shape;
  std::shared_ptr<const Refusal> refusal;
  int cellsUsed = 0;
};

/// Reads queries as shapes of one surface. An axis or a key may be left out where the table, or the
/// other keys, leave it one value. An axis that curves run along may also be called x.
class ShapeReader {
 public:
  ShapeReader(const Surface& surface, const ShapeQueries& queries);

  AskedShape read(int64_t query);

 private:
  /// A key that is not given has no value here.
  using GivenKeys = std::vector<std::optional<std::string>>;

  struct KeyMatch {
    int32_t sweep = -1;
    std::shared_ptr<const Refusal> refusal;
  };

  std::shared_ptr<const Refusal> readSizes(int64_t query, AskedShape& asked) const;
  GivenKeys readKeys(int64_t query, AskedShape& asked) const;
  KeyMatch matchKeys(const GivenKeys& given) const;
  KeyMatch refuseUnknown(const GivenKeys& given) const;
  std::string valuesText(size_t key, const std::vector<int32_t>& sweeps) const;

  const Surface& surface_;
  const ShapeQueries& queries_;
  std::vector<std::optional<size_t>> axisColumns_;
  std::vector<std::optional<size_t>> keyColumns_;
  /// These are each sweep's key values, spelt plainly.
  std::vector<std::vector<std::string>> plainValues_;
  std::vector<bool> mayBeBlank_;
  std::optional<std::string> onlyTiedValue_;
  std::map<GivenKeys, KeyMatch> matches_;
};

}  // namespace batchscope::profiling
