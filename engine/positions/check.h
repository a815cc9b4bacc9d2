#pragma once

#include <string>
#include <vector>

#include "engine/core/json_writer.h"
#include "engine/positions/expansion.h"
#include "engine/report/finding.h"

namespace batchscope::positions {

/// One way to read a batch, where its tensors allow several.
struct Interpretation {
  intake::Reading reading = intake::Reading::AsNumbered;
  std::string_view model;  ///< It takes the place of the guessed model, unless it is empty.

  /// Prepares the batch's prompt under this interpretation. Throws as preparePrompt does.
  PreparedPrompt prepare(const Context& context, const intake::Batch& batch) const;
};

/// What the check of a batch's position ids settled on.
struct PositionsSummary {
  std::string model;  ///< It is empty if the batch is not supported.
  bool isGuessed = false;
  bool wasExpanded = false;  ///< If so, the findings' offenders are not the batch's slots.
  bool wasJudged = false;    ///< The rules on dumped ids of 3 or 4 axes have run.
  bool wasCompared = false;  ///< Those ids were also held against each variant, which takes grids.
  std::vector<const Variant*> matches;
  const Variant* closest = nullptr;
  Interpretation interpretation;
  std::string whyUnsupported;
  bool harmsTime = false;  ///< The variant that the dump matches loses the time of a video.

  /// Returns a text such as "qwen2-vl (guessed); the dump matches hf-4.51, vllm".
  std::string headline() const;

  /// Writes its keys into the object that is open.
  void writeJson(JsonWriter& json) const;
};

struct CheckedPositions {
  PositionsSummary summary;
  Verdicts verdicts;
  std::vector<Stretch> visionStretches;  ///< An expanded prompt has none in its batch.
};

/// Returns whether the batch has ids, and also a grid, position ids of rank 3 or a named model.
bool hasPositionsToCheck(const intake::Batch& batch);

/// Whatever is wrong with the batch is a finding. Throws Error for settings that do not fit it.
CheckedPositions checkPositions(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::positions
