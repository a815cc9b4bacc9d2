#pragma once

// These make a prompt from a batch and its settings. A compact prompt is expanded first, if the
// settings ask for that.

#include "engine/positions/prompt.h"

namespace batchscope::positions {

struct PreparedPrompt : PromptOnDevice {
  intake::Batch batch;               ///< If the prompt was expanded, it has the expanded ids.
  const Variant* variant = nullptr;  ///< It is the one that --variant names, or null.
};

/// Throws Unsupported for a batch that cannot be numbered, and Error for settings that do not fit
/// it.
PreparedPrompt preparePrompt(const Context& context, const intake::Batch& batch,
                             intake::Reading reading);

/// Returns the variant that --variant names, or else those that are taken to be right.
std::vector<const Variant*> acceptedVariants(const PreparedPrompt& prepared);

/// Returns whether a marker is a start marker, and the next marker of its sequence an end marker.
/// `marker` is an index into `prompt.markers`.
bool opensSpan(const Prompt& prompt, int64_t marker);

}  // namespace batchscope::positions
