#pragma once

// These functions read the npy files of a tree.

#include <optional>
#include <string>

#include "engine/core/dump.h"
#include "engine/trtllm/rules/inspection.h"

namespace batchscope::trtllm {

struct StoredArray {
  Shape shape;
  std::string dtypeName;
  std::optional<Tensor> tensor;  ///< It is absent if the array holds no numbers.
};

/// Reads an array's header, and makes sure that the rest is there. If it cannot be read, this adds
/// a finding and returns nothing.
std::optional<StoredArray> readArray(Inspection& inspection, const std::string& path);

/// Runs the dtype rule. Returns whether the array holds integers, and so can be checked further.
bool checkIdType(Inspection& inspection, const std::string& path, const StoredArray& array);

/// Loads an array's elements. If they cannot be read, this adds a finding and returns nothing.
std::optional<StoredElements> loadElements(Inspection& inspection, const std::string& path,
                                           const StoredArray& array);

/// Reads any file of the tree as a dump. Throws Error, naming the file.
Dump dumpOfFile(const ResourceTree& tree, const std::string& path, const Settings& settings,
                Progress& progress);

}  // namespace batchscope::trtllm
