#pragma once

// NumPy's dtypes, scalars and arrays, as pickles hold them. A dtype is a Global, named as
// `numpy.int64` if it is one of ours in native byte order, else as `numpy.dtype(>i8)`.

#include "engine/formats/pickle/call_arguments.h"

namespace batchscope::formats {

Value makeNumpyDType(const CallArguments& call);

/// Does nothing to a Global that is no dtype.
void setNumpyByteOrder(Global& dtype, const List& state);

Value makeNumpyScalar(const CallArguments& call);
Value makeArrayFromBuffer(const CallArguments& call);
Value makeArrayFromState(const CallArguments& state);

}  // namespace batchscope::formats
