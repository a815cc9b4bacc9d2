#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace batchscope::samples {

/// Contents by path.
using Files = std::map<std::string, std::string>;

/// Throws Error unless the folder is new or empty.
void writeFiles(const Files& files, const std::filesystem::path& folder);

}  // namespace batchscope::samples
