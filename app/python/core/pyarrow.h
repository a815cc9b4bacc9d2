// Reads Arrow and Parquet through the user's pyarrow, since a second copy of its libraries in one
// process may crash.
#pragma once

#include "app/python/core/shared_object.h"
#include "engine/formats/dataset/row_file.h"

namespace batchscope::python {

/// Has the engine open all such files with batchscope._arrow.
void readFilesWithPyarrow();

/// Returns the rows of a Python object that has the methods of batchscope._arrow.Source. The caller
/// must hold the GIL.
formats::SharedRowFile rowsOfSource(const std::string& name, nb::handle source);

}  // namespace batchscope::python
