#pragma once

#include "engine/formats/dataset/rows.h"

namespace batchscope::dataset {

/// Returns whether an id nearly always stands alone, as a separator of documents does. Padding
/// comes in runs instead.
bool standsAlone(const formats::Values& ids, int64_t id);

}  // namespace batchscope::dataset
