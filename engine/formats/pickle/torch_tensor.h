#pragma once

#include <optional>
#include <string>

#include "engine/formats/pickle/call_arguments.h"
#include "engine/formats/stream.h"

namespace batchscope::formats {

/// The memory that torch tensors are views of.
struct TorchStorage {
  /// Reads a persistent id, which is ("storage", type, key, location, count).
  static TorchStorage describe(const CallArguments& id);

  std::string key;
  std::string typeName;
  std::optional<DType> dtype;  ///< Complex and quantized types have none.
  int64_t elementBytes = 1;
  int64_t count = 0;
  std::string device;

  // These are set later for a legacy file, in which the data comes after the tensors.
  std::optional<StreamSource> data;
  bool bigEndian = false;

  int64_t byteCount() const { return count * elementBytes; }
};

/// Takes the arguments (storage, offset, shape, strides[, requires_grad, hooks[, flags]]).
Value rebuildTensor(const CallArguments& call);

/// Takes the first six of those arguments, and then dtype[, flags].
Value rebuildTensorOfDType(const CallArguments& call);

}  // namespace batchscope::formats
