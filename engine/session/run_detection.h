#pragma once

// Tells the folders and the reports of training runs from single dumps.

#include <string>
#include <string_view>

namespace batchscope::session {

/// The first line of an audit's report has this value under the key `report`.
inline constexpr std::string_view reportKind = "batchscope-audit";

/// Returns whether the extension is one that trainers give their dumps.
bool isNamedAsDump(std::string_view path);

/// Returns whether a folder holds the dumps of a run, and is not one dump made of npy files.
bool isRunFolder(const std::string& path);

/// Returns whether a file starts as an audit's report does, even if its first line was removed.
bool isReport(const std::string& path);

/// Returns whether a file is a report, or holds no more than the beginning of one. An audit may
/// write over such a file.
bool mayBecomeReport(const std::string& path);

}  // namespace batchscope::session
