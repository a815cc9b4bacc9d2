#pragma once

#include "engine/formats/tree.h"
#include "engine/tokenizer/load.h"

namespace batchscope::tokenizer {

/// Takes the facts about images from a parsed config.json and the config of its image processor.
/// Either may be null.
ImageFacts imageFactsOf(const formats::Value& config, const formats::Value& processor);

}  // namespace batchscope::tokenizer
