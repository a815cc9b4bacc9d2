#pragma once

// Reads the objects that hold tensors in a form of their own.

#include "engine/formats/pickle/call_arguments.h"

namespace batchscope::formats {

// Each of these takes the arguments of the function of PyTorch or TensorDict that rebuilds the
// object.

/// Returns the tensor that a subclass such as DTensor wraps. A subclass that keeps its values in a
/// form of its own stays a record.
Value unwrapSubclass(const CallArguments& call, const List& wrapperArguments, const Value& state);

Value skipMetaTensor(const CallArguments& call);

/// Returns a nested tensor of the strided layout as a jagged one, if its rows are flat.
Value rebuildStridedNested(const CallArguments& call);

/// Returns the tensors of a consolidated TensorDict, which are views of one buffer of bytes.
Value rebuildConsolidated(const CallArguments& call);

}  // namespace batchscope::formats
