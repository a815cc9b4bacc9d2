#pragma once

// The npy files of a tree.

#include <optional>
#include <string>

#include "engine/core/dump.h"
#include "engine/trtllm/rules/inspection.h"

namespace batchscope::trtllm {

struct StoredArray {
  Shape shape;
  std::string dtypeName;
  std::optional<Tensor> tensor;  ///< unless it holds no numbers
};

/// Its header, after making sure that the rest is there. Nothing, and a finding, if it cannot be
/// read.
std::optional<StoredArray> readArray(Inspection& inspection, const std::string& path);

/// Runs the dtype rule. Returns whether the array holds integers, and so can be checked further.
bool checkIdType(Inspection& inspection, const std::string& path, const StoredArray& array);

/// Nothing, and a finding, if the elements cannot be read.
std::optional<StoredElements> loadElements(Inspection& inspection, const std::string& path,
                                           const StoredArray& array);

/// Any file of the tree, as a dump. Throws Error, naming the file.
Dump dumpOfFile(const ResourceTree& tree, const std::string& path, const Settings& settings,
                Progress& progress);

}  // namespace batchscope::trtllm
