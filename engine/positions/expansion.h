#pragma once

// From a batch and its settings to a prompt, which a compact one is first expanded to.

#include "engine/positions/prompt.h"

namespace batchscope::positions {

struct PreparedPrompt : PromptOnDevice {
  intake::Batch batch;               ///< with the expanded ids, if they were
  const Variant* variant = nullptr;  ///< that of --variant
};

/// Throws Unsupported for a batch that cannot be numbered, and Error for settings that do not fit
/// it.
PreparedPrompt preparePrompt(const Context& context, const intake::Batch& batch,
                             intake::Reading reading);

/// That of --variant, or else those that are taken to be right.
std::vector<const Variant*> acceptedVariants(const PreparedPrompt& prepared);

/// Whether a start marker has its end marker: the next marker of its sequence is one.
bool opensSpan(const Prompt& prompt, int64_t marker);

}  // namespace batchscope::positions
