#pragma once

#include <deque>
#include <list>
#include <map>
#include <vector>

#include "engine/profiling/queries/known_curves.h"

namespace batchscope::profiling {

/// The answers to a list of queries. Those on one curve share all but their x and their estimate,
/// and each is put together when it is asked for.
class Answers {
 public:
  /// Answers each query from a database, by --method, --grid, --exact and --no-padding. A miss is
  /// an answer too. Throws Error only for a bad --grid.
  Answers(const Context& context, const Profile& profile, const std::vector<Query>& queries,
          const Settings& settings);

  // The entries point into searched_, so a copy would point into the original.
  Answers(const Answers&) = delete;
  Answers(Answers&&) = default;

  /// Also works out each answer's range, our best estimate, and any warning about its method.
  void addRanges(const Context& context, const Profile& profile);

  size_t size() const { return entries_.size(); }

  Answer operator[](size_t query) const;

  double microsecondsOf(size_t query) const;

  /// Returns each of the answers' warnings once.
  std::vector<std::string> warnings() const;

  /// Returns what `latency --json` prints.
  std::string toJson() const;

 private:
  struct Entry {
    AnswerAt found;
    int64_t firstEstimate = 0;  ///< Each of its INTERPOLATED look-ups has an estimate.
  };

  /// The look-ups that have to be interpolated, in the order of the queries.
  struct Probes {
    std::vector<Probe> all;
    std::vector<const PointSet*> sets;
    std::vector<const Answer*> firstOfSet;
  };

  Probes listProbes();

  /// These are the answers that each thread has searched for. They lack their estimates.
  std::list<std::deque<Answer>> searched_;
  std::vector<Entry> entries_;
  std::vector<Method> methods_;  ///< There is one for each estimate.
  HostArray<Estimate> estimates_;
  HostArray<TimeRange> ranges_;
  std::map<std::string, std::string> warningOfTable_;
};

/// Answers all queries, and returns the complete answers with their ranges.
std::vector<Answer> lookUp(const Context& context, const Profile& profile,
                           const std::vector<Query>& queries, const Settings& settings);

}  // namespace batchscope::profiling
