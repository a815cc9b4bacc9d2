#pragma once

// Long lists of queries ask for the same few ops at many sizes. Once one has been interpolated,
// those that differ from it only in x need no search of the tables.

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/answer.h"

namespace batchscope::profiling {

/// An answer, or what it would be at another x.
struct AnswerAt {
  const Answer* answer = nullptr;
  std::optional<int64_t> x;
};

/// Remembers the curves on which compute ops were interpolated. Each thread needs its own.
class KnownCurves {
 public:
  explicit KnownCurves(const Profile& profile) : profile_(profile) {}

  /// Returns an earlier answer with this query's x, if a search would surely give that answer but
  /// for x. Otherwise it returns nothing.
  std::optional<AnswerAt> recall(const Query& query);

  /// Keeps the answer to the query for which recall has just returned nothing. Only a pointer is
  /// kept, so `answer` must not move.
  void remember(const Answer& answer);

 private:
  struct Known {
    const Answer* answer = nullptr;
    const std::vector<std::string>* kernels = nullptr;
    const std::vector<int64_t>* rowSizes = nullptr;  ///< They are listed on the first recall.
  };

  /// Sets key_, and returns x.
  std::optional<int64_t> makeKey(const Query& query);

  /// Returns whether nothing but x decides which rows of that table the part falls between.
  bool dependsOnXAlone(const OpPart& part, const std::string& table) const;

  /// Returns, in rising order, the sizes that a query's x is compared with when rows are matched.
  const std::vector<int64_t>& rowSizesOf(const std::vector<std::string>& kernels);

  const Profile& profile_;
  /// It encodes the last query without its x, and is empty if that query has no x.
  std::string key_;
  std::unordered_map<std::string, Known> known_;
  std::map<std::vector<std::string>, std::vector<int64_t>> rowSizes_;
};

/// Changes the x of a copy of an INTERPOLATED compute answer. Its estimate is left to the caller.
void moveTo(int64_t x, Answer& answer);

}  // namespace batchscope::profiling
