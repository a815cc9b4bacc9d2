#pragma once

// Reads the record batches of Arrow's C interface, wherever they come from.

#include "engine/formats/arrow/c_interface.h"
#include "engine/formats/dataset/row_file.h"

namespace batchscope::formats {

std::vector<ColumnInfo> columnsOfSchema(const ArrowSchema& schema);

using OwnedArrowStream = std::unique_ptr<Owned<ArrowArrayStream>>;

/// Cuts the batches of a stream into parcels, which use their memory without a copy where they can.
/// The stream begins at `firstRow`, and must have validated its batches. They keep `owner` alive.
std::unique_ptr<RowStream> rowsOfArrowStream(OwnedArrowStream stream,
                                             std::shared_ptr<const void> owner, int64_t firstRow,
                                             IndexRange rows, RowRequest request);

}  // namespace batchscope::formats
