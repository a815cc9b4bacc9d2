#pragma once

// All that the explorer knows of a profile, whatever is selected.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/profiling/check.h"
#include "engine/profiling/curves/accuracy.h"
#include "engine/profiling/estimates/surface.h"

namespace batchscope::profiling {

enum class RowRole : uint8_t {
  Elsewhere,  ///< The row belongs to another table of the file, or --where leaves it out.
  Point,
  Duplicate,
  Launch,    ///< The row is one of several whose median is a point.
  Conflict,  ///< The row is a duplicate that disagrees with its point.
  Bad,
  Unmeasured,
  OffCurve,  ///< A query can match the row, but it lacks the size that curves run along.
};

struct RowPlace {
  bool isOnCurve() const { return curve >= 0; }

  RowRole role = RowRole::Elsewhere;
  int64_t curve = -1;
  /// This is the index in the curve of its point, or of the point that it duplicates.
  int64_t place = 0;
  Sample sample;
};

/// What is to be said of a row, such as "outlier".
struct Remark {
  std::string text;
  std::optional<Severity> severity;
};

struct TableSurvey {
  /// Returns the PointFault bits of a point.
  uint8_t faultsOf(int64_t curve, int64_t place) const {
    return faults[firstPoints[curve] + place];
  }

  /// Returns a point's leave-one-out error. A curve's ends have none.
  std::optional<double> errorOf(int64_t curve, int64_t place, Method method) const;

  /// Returns `method`, or for `auto` the method that it chooses on that curve.
  Method resolved(int64_t curve, Method method) const {
    return method == Method::Auto ? chosen[curve] : method;
  }

  /// Returns the remark on a row, which is empty for a point without faults.
  Remark remarkOn(int64_t row) const;

  const Table* table = nullptr;
  SharedSurface surface;  ///< Only a flat table with a curve has one.
  TableAccuracy accuracy;
  std::vector<RowPlace> rows;  ///< There is one for each row of the sheet.
  std::vector<Method> chosen;
  /// These are the indices of each curve's first point. `errors` and `faults` cover the points of
  /// all tables, and so do these indices.
  std::vector<int64_t> firstPoints;
  HostArray<double> errors;
  HostArray<uint8_t> faults;
};

struct Survey {
  /// Returns the index in `tables` of the table that has this name.
  std::optional<int64_t> tableNamed(std::string_view name) const;

  std::shared_ptr<const Profile> profile;
  std::vector<TableSurvey> tables;
};

Survey surveyOf(const Context& context, std::shared_ptr<const Profile> profile);

}  // namespace batchscope::profiling
