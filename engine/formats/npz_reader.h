#pragma once

#include <vector>

#include "engine/formats/zip_directory.h"

namespace batchscope::formats {

Parsed readNpz(const SharedInput& input, const std::vector<ZipMember>& members, Reading& reading);

}  // namespace batchscope::formats
