#pragma once

#include <functional>
#include <string>

#include "engine/core/dump.h"
#include "engine/core/settings.h"
#include "engine/formats/input.h"
#include "engine/formats/tree.h"

namespace batchscope::formats {

/// Lists a dump, whatever its format; tensor data is read when it is first used. `-` is standard
/// input. Obeys --max-bytes and --max-names. Throws Error, naming the file.
Dump readDump(const std::string& path, const Settings& settings, Progress& progress);

/// Does the same for one input, which `open` gives.
Dump readDumpFromInput(const std::string& name,
                       const std::function<SharedByteSource(ByteBudget&)>& open,
                       const Settings& settings, Progress& progress);

/// Does the same for text that is in memory, such as the clipboard's.
Dump readDumpFromText(const std::string& name, const std::string& text, const Settings& settings,
                      Progress& progress);

/// Does the same for values that another program holds. `build` adds them to the tree, and returns
/// the root.
Dump readDumpFromValues(const std::string& name, const std::string& format,
                        const std::function<Value(Tree&)>& build, const Settings& settings,
                        Progress& progress);

}  // namespace batchscope::formats
