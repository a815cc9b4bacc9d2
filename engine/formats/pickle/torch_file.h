#pragma once

#include <optional>
#include <vector>

#include "engine/formats/pickle/call_arguments.h"
#include "engine/formats/zip/zip_directory.h"

namespace batchscope::formats {

/// Nothing if the zip is no torch.save file.
std::optional<Parsed> readTorchZip(const SharedByteSource& input,
                                   const std::vector<ZipMember>& members, Reading& reading);

/// A plain pickle, or the legacy torch.save format, which starts as one.
Parsed readPickleFile(const SharedByteSource& input, Reading& reading);

/// How a plain pickle holds a tensor's storage: as a whole legacy file in bytes.
Value loadStorageFromBytes(const CallArguments& call);

}  // namespace batchscope::formats
