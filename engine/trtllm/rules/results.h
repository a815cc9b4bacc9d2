#pragma once

#include <memory>
#include <span>
#include <string>

#include "engine/trtllm/inventory.h"
#include "engine/trtllm/rules/prompts.h"

namespace batchscope::trtllm {

/// A results file that fits its prompts. Row `b * beam + k` is beam k of prompt b.
struct Results {
  std::string path;
  SharedPrompts prompts;
  int64_t beam = 1;
  int64_t width = 0;
  int64_t steps = 0;  ///< A beam can generate at most this many tokens.
  HostArray<int64_t> ids;
  HostArray<uint8_t> marks;      ///< Each id has a TokenMark.
  HostArray<int64_t> generated;  ///< Each row has generated this many tokens before its end id.

  /// Each row leaves beam 0 at this step, which is -1 if it never does.
  HostArray<int64_t> partings;

  int64_t rowCount() const { return generated.size(); }

  bool hasEnded(int64_t row) const { return generated[row] < steps; }

  std::span<const int64_t> generatedBy(int64_t row) const {
    return {ids.data() + row * width + prompts->lengths[row / beam],
            static_cast<size_t>(generated[row])};
  }
};

/// A file among the results, with all that its rules hold it against.
struct ResultsCase {
  ResultsEntry entry;
  ModelFacts facts;
  SharedPrompts prompts;  ///< It may be null.
  bool isSampling = false;

  bool hasUsablePrompts() const { return prompts && prompts->isUsable; }
};

/// Reads a file of tokens that exists, and runs its rules. Returns null unless the file is usable.
std::shared_ptr<const Results> readResults(Inspection& inspection, const ResultsCase& given);

/// Reports a model that is not known. `folder` is the model's folder under data.
void addUnknownModel(Inspection& inspection, const std::string& folder);

/// Says why rules cannot run on a file whose prompts are not usable.
void addUncheckedFor(Inspection& inspection, const ResultsCase& given, const RuleList& passedOver);

}  // namespace batchscope::trtllm
