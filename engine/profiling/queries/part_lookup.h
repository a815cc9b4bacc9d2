#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/profiling/queries/answer.h"
#include "engine/profiling/queries/search.h"

namespace batchscope::profiling {

/// Looks up parts one by one. Each thread needs its own.
class PartLookup {
 public:
  PartLookup(const Profile& profile, const Settings& settings)
      : profile_(profile), settings_(settings) {}

  /// Looks up a part. An answer that is INTERPOLATED has no latency until it has taken an estimate.
  Answer start(OpPart part);

 private:
  void answerFrom(const Search& search, const Need& need, Answer& answer);
  void chooseSet(std::vector<Candidates> sets, bool isCommunication, Answer& answer);

  const Profile& profile_;
  const Settings& settings_;
  /// Point sets are kept here, since many queries fall on the same rows of a table.
  std::map<const Table*, std::map<std::vector<Sample>, std::shared_ptr<const PointSet>>> sets_;
};

void takeEstimate(const Estimate& estimate, Method used, Answer& answer);

}  // namespace batchscope::profiling
