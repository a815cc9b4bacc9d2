#pragma once

#include <vector>

#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Returns the settings that these fields store, such as `pad_token_id`. A value counts if it is an
/// integer attribute or a one-element integer tensor, and one that its option takes.
Settings storedSettings(const std::vector<Field>& fields);

}  // namespace batchscope::intake
