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

/// For compute ops. Each thread needs its own.
class KnownCurves {
 public:
  explicit KnownCurves(const Profile& profile) : profile_(profile) {}

  /// Nothing unless a search is sure to give the same but for x.
  std::optional<AnswerAt> recall(const Query& query);

  /// `answer` is of the query that was last recalled in vain, and must stay where it is.
  void remember(const Answer& answer);

 private:
  struct Known {
    const Answer* answer = nullptr;
    const std::vector<std::string>* kernels = nullptr;
    const std::vector<int64_t>* rowSizes = nullptr;  ///< listed on the first recall
  };

  /// Sets key_, and returns x.
  std::optional<int64_t> makeKey(const Query& query);

  /// Whether nothing but x decides which rows of that table the part falls between.
  bool dependsOnXAlone(const OpPart& part, const std::string& table) const;

  /// The sizes that a query's x is held against when rows are matched, rising.
  const std::vector<int64_t>& rowSizesOf(const std::vector<std::string>& kernels);

  const Profile& profile_;
  std::string key_;  ///< all of a query but its x; empty if it has none
  std::unordered_map<std::string, Known> known_;
  std::map<std::vector<std::string>, std::vector<int64_t>> rowSizes_;
};

/// Makes a copy of an INTERPOLATED compute answer that of another x, but for its estimate.
void moveTo(int64_t x, Answer& answer);

}  // namespace batchscope::profiling
