#pragma once

#include <string>

#include "engine/core/dump.h"
#include "engine/core/settings.h"

namespace batchscope::formats {

/// Lists a dump, whatever its format; tensor data is read when it is first used. `-` is standard
/// input. Obeys --select, --max-bytes and --max-names. Throws Error, naming the file.
Dump readDump(const std::string& path, const Settings& settings, Progress& progress);

}  // namespace batchscope::formats
