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
  /// If `coarsest` is Float32, no trial is allowed the slack of TF32.
  OutputJudge(const Context& context, const Problem& problem, const ReferenceSums& reference,
              Rounding coarsest);

  Trial fairestTrial() const { return trialOf(problem_.sizes(), borders_, reference_); }

  std::optional<Explanation> otherLayout() const;

  /// Says what the wrong elements of that trial have in common.
  std::optional<Explanation> causeOf(const Trial& trial) const;

  /// Tries only the faults that are small enough to hide in the slack of TF32.
  std::optional<Explanation> subtleCauseOf(const Trial& trial) const;

 private:
  /// How a trial went in each cell that has points, and in each channel.
  struct Survey {
    HostArray<RowAgreement> rows;
    HostArray<int64_t> wrongInChannels;
  };

  Survey surveyOf(const Trial& trial) const;
  Trial trialOf(const Sizes& sizes, const Borders& borders, const ReferenceSums& reference) const;
  bool fitsSumOf(const Operands& operands, Mode mode, const Borders& borders) const;
  bool fitsValuesOf(const Operands& operands) const;
  Operands withCamerasScaled(const std::vector<float>& factors) const;
  bool fitsShortened(int64_t cut, int64_t most) const;

  std::optional<Explanation> otherReading() const;
  std::optional<Explanation> otherScale(const Survey& survey) const;
  std::optional<Explanation> lostCamera() const;
  std::optional<Explanation> lostPoints(const Survey& survey) const;
  std::optional<Explanation> longIntervals(const Survey& survey) const;
  /// Returns the fewest points that a wrong cell has, or 0 if none is wrong.
  int64_t shortestWrong(const Survey& survey) const;

  const Context& context_;
  const Problem& problem_;
  const NamedTensor& output_;
  StoredElements elements_;
  const ReferenceSums& reference_;
  Borders borders_;
  Rounding coarsest_;
};

}  // namespace batchscope::bev
