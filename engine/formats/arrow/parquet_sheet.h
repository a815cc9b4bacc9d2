#pragma once

#include "engine/formats/reading.h"
#include "engine/formats/text/sheet.h"

namespace batchscope::formats {

/// Reads a table of Parquet into the cells that pandas would write to CSV. Columns that hold
/// neither numbers nor text are left out, with a note. Its Errors do not name the file.
Sheet readParquetSheet(const SharedByteSource& input, const Settings& settings, Reading& reading);

}  // namespace batchscope::formats
