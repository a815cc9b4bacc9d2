#pragma once

// What is asked of a dataset besides its check. All of these throw Error, naming a file.

#include "engine/scan/chunk_batch.h"

namespace batchscope::scan {

/// Returns the lengths of the samples in some rows, in their order. It reads no labels, and of
/// Megatron's files only the index. A row that cannot be used is an Error.
HostArray<int64_t> lengthsOfSamples(const Split& split, IndexRange rows, Progress& progress);

/// Reads some rows into memory. Those past the end are left out.
AlignedRows readRows(const Split& split, IndexRange rows);

/// Returns one row as a batch, which is judged as it is in its dataset. Throws Error if the row has
/// no tokens that can be used.
intake::Batch batchOfRow(const Split& split, const AlignedRows& rows, int64_t row,
                         const Settled& settled);

/// Returns a row as a dump that holds such a batch.
Dump dumpOfRow(const Split& split, int64_t row, const Settled& settled);

/// Returns the rows whose text holds `wanted`, in rising order. The split must have a lexicon.
std::vector<int64_t> findRowsWithText(const Split& split, IndexRange rows, std::string_view wanted,
                                      Progress& progress);

}  // namespace batchscope::scan
