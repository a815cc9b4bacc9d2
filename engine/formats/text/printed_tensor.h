#pragma once

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Returns what `tensor(values, ...)` or `array(values, ...)` stands for. `keywords` is a dict, and
/// `floatType` is the dtype of floats if it names none.
Value printedTensor(const Value& values, const Value& keywords, DType floatType, Reading& reading);

}  // namespace batchscope::formats
