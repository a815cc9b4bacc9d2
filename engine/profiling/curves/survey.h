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
  Elsewhere,  ///< in another table of the file, or left out by --where
  Point,
  Duplicate,
  Launch,    ///< one of the rows whose median is a point
  Conflict,  ///< a duplicate that disagrees with its point
  Bad,
  Unmeasured,
  OffCurve,  ///< it can be matched, but lacks what curves run along
};

struct RowPlace {
  bool isOnCurve() const { return curve >= 0; }

  RowRole role = RowRole::Elsewhere;
  int64_t curve = -1;
  int64_t place = 0;  ///< of its point, or of the point that it duplicates
  Sample sample;
};

/// What is to be said of a row, such as "outlier".
struct Remark {
  std::string text;
  std::optional<Severity> severity;
};

struct TableSurvey {
  /// A point's PointFault.
  uint8_t faultsOf(int64_t curve, int64_t place) const {
    return faults[firstPoints[curve] + place];
  }

  /// A point's leave-one-out error. A curve's ends have none.
  std::optional<double> errorOf(int64_t curve, int64_t place, Method method) const;

  /// `method` itself, or what `auto` stands for on that curve.
  Method resolved(int64_t curve, Method method) const {
    return method == Method::Auto ? chosen[curve] : method;
  }

  /// Empty for a row that is a point like any other.
  Remark remarkOn(int64_t row) const;

  const Table* table = nullptr;
  SharedSurface surface;  ///< Only a flat table with a curve has one.
  TableAccuracy accuracy;
  std::vector<RowPlace> rows;  ///< one for each row of the sheet
  std::vector<Method> chosen;
  std::vector<int64_t> firstPoints;  ///< where each curve starts in the two arrays of all tables
  HostArray<double> errors;
  HostArray<uint8_t> faults;
};

struct Survey {
  /// Its place in `tables`.
  std::optional<int64_t> tableNamed(std::string_view name) const;

  std::shared_ptr<const Profile> profile;
  std::vector<TableSurvey> tables;
};

Survey surveyOf(const Context& context, std::shared_ptr<const Profile> profile);

}  // namespace batchscope::profiling
