#pragma once

#include <optional>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Recognises the format by content, and reads the input with its reader.
Parsed readInput(const SharedByteSource& input, Reading& reading);

/// Returns whether a file that starts with `head` is in one of the formats that are not text.
bool startsAsBinaryDump(std::string_view head);

/// Throws Error, saying what to do, for an empty file or a Git LFS pointer.
void requireContent(const SharedByteSource& input);

/// Reads the npy files that lie directly in a folder, as a dict by their stems.
Parsed readFolder(const std::string& path, Reading& reading);

/// Returns the root of the torch file or pickle that some bytes hold, or nothing if they hold
/// neither.
std::optional<Value> readFileWithin(const SharedByteSource& bytes, Reading& reading);

}  // namespace batchscope::formats
