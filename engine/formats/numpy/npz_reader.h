#pragma once

#include <vector>

#include "engine/formats/zip/zip_directory.h"

namespace batchscope::formats {

Parsed readNpz(const SharedByteSource& input, const std::vector<ZipMember>& members,
               Reading& reading);

}  // namespace batchscope::formats
