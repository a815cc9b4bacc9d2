#pragma once

// Transcripts for a terminal. Where that has no colours, brackets take their place.

#include "engine/packing/transcript.h"
#include "engine/report/text_layout.h"

namespace batchscope::packing {

/// Returns the line that says how trained text and offenders are set apart.
std::string transcriptLegend(const BatchView& view, const Styles& styles);

/// Returns a heading, and then each turn beside its role, with its findings under it.
std::string transcriptText(const Transcript& transcript, bool hasLabels, const Styles& styles);

}  // namespace batchscope::packing
