#pragma once

#include <optional>
#include <vector>

#include "engine/formats/pickle/call_arguments.h"
#include "engine/formats/zip/zip_directory.h"

namespace batchscope::formats {

/// Reads a zip that torch.save wrote. Returns nothing if the zip is no such file.
std::optional<Parsed> readTorchZip(const SharedByteSource& input,
                                   const std::vector<ZipMember>& members, Reading& reading);

/// Reads a plain pickle, or the legacy torch.save format, which starts as one.
Parsed readPickleFile(const SharedByteSource& input, Reading& reading);

/// Loads a tensor's storage as a plain pickle holds it, which is as a whole legacy file in bytes.
Value loadStorageFromBytes(const CallArguments& call);

/// Returns whether some bytes start as a pickle of protocol 2 to 5 does.
bool startsAsPickle(std::string_view head);

}  // namespace batchscope::formats
