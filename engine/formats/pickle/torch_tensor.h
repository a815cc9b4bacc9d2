#pragma once

#include <optional>
#include <string>

#include "engine/formats/pickle/call_arguments.h"
#include "engine/formats/stream.h"

namespace batchscope::formats {

/// The memory that torch tensors are views of.
struct TorchStorage {
  /// From a persistent id: ("storage", type, key, location, count).
  static TorchStorage describe(const CallArguments& id);

  std::string key;
  std::string typeName;
  std::optional<DType> dtype;  ///< nothing for complex and quantized types
  int64_t elementBytes = 1;
  int64_t count = 0;
  std::string device;

  // A legacy file says where the data is only after its tensors.
  std::optional<StreamSource> data;
  bool bigEndian = false;

  int64_t byteCount() const { return count * elementBytes; }
};

/// (storage, offset, shape, strides[, requires_grad, hooks[, flags]])
Value rebuildTensor(const CallArguments& call);

/// The first six of those, then dtype[, flags].
Value rebuildTensorOfDType(const CallArguments& call);

}  // namespace batchscope::formats
