#pragma once

#include "engine/formats/dataset/rows.h"

namespace batchscope::dataset {

/// Returns whether an id parts the documents of some text. Padding stands in runs instead.
bool standsAlone(const formats::Values& ids, int64_t id);

}  // namespace batchscope::dataset
