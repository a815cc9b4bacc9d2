#pragma once

#include <optional>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Recognises the format by content, and reads the input with its reader.
Parsed readInput(const SharedByteSource& input, Reading& reading);

/// Whether a file that starts so is in one of the formats that are not text.
bool startsAsBinaryDump(std::string_view head);

/// Throws Error, saying what to do, for an empty file or a Git LFS pointer.
void requireContent(const SharedByteSource& input);

/// A folder's own npy files, as a dict by stem.
Parsed readFolder(const std::string& path, Reading& reading);

/// The root of the torch file or pickle that some bytes hold. Nothing if they hold none.
std::optional<Value> readFileWithin(const SharedByteSource& bytes, Reading& reading);

}  // namespace batchscope::formats
