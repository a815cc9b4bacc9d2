#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/profiling/answer.h"
#include "engine/profiling/search.h"

namespace batchscope::profiling {

/// Looks up parts one by one, and then interpolates for all of them in one launch.
class PartLookup {
 public:
  PartLookup(const Profile& profile, const Settings& settings)
      : profile_(profile), settings_(settings) {}

  /// An answer that is INTERPOLATED has no latency until it has been through finish().
  Answer start(Part part);

  void finish(const Context& context, const std::vector<Answer*>& answers) const;

 private:
  void answerFrom(const Search& search, const Need& need, Answer& answer);
  void chooseSet(std::vector<Candidates> sets, bool isCommunication, Answer& answer);

  const Profile& profile_;
  const Settings& settings_;
  /// Many queries fall on the same rows.
  std::map<std::vector<Sample>, std::shared_ptr<const PointSet>> sets_;
};

/// The answer at one x of one curve, without padding or tolerance.
Answer answerOnCurve(const Context& context, const Table& table, const Curve& curve, double x,
                     Method method);

}  // namespace batchscope::profiling
