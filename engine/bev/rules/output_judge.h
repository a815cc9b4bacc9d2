#pragma once

#include "engine/bev/rules/trial.h"
#include "kernels/bev/diagnosis.h"

namespace batchscope::bev {

/// What would explain a wrong output.
struct Explanation {
  std::string cause;
  std::string words;
  std::optional<Cure> cure;
};

/// Holds a user's output against the reference, and against what faulty kernels would give.
class OutputJudge {
 public:
  OutputJudge(const Context& context, const Problem& problem, const ReferenceSums& reference);

  Trial fairestTrial() const { return trialOf(problem_.sizes(), reference_); }

  bool needsTf32() const { return borders_.hasUsedTf32(); }

  std::optional<Explanation> otherLayout() const;
  /// Says what the wrong elements of that trial have in common.
  std::optional<Explanation> causeOf(const Trial& trial) const;

 private:
  Trial trialOf(const Sizes& sizes, const ReferenceSums& reference) const;
  bool fitsSumOf(const Operands& operands, Mode mode) const;
  Operands withCamerasScaled(const std::vector<float>& factors) const;
  bool fitsShortened(int64_t cut, int64_t most) const;
  std::optional<Explanation> otherReading() const;
  std::optional<Explanation> otherScale(const HostArray<RowAgreement>& rows) const;
  std::optional<Explanation> lostCamera() const;
  std::optional<Explanation> longIntervals(const HostArray<RowAgreement>& rows) const;

  const Context& context_;
  const Problem& problem_;
  const NamedTensor& output_;
  StoredElements elements_;
  const ReferenceSums& reference_;
  Borders borders_;
};

}  // namespace batchscope::bev
