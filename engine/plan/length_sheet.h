#pragma once

#include <optional>

#include "engine/core/dump.h"
#include "engine/core/settings.h"
#include "engine/formats/input.h"

namespace batchscope::plan {

/// Returns a dump of the one column that holds the lengths, if the input is a table under a header,
/// as pandas and spreadsheets save one. Returns nothing for any other input. Throws Error if a cell
/// is no length, or if it is in doubt which column is meant.
std::optional<Dump> readLengthSheet(const formats::SharedByteSource& input,
                                    const Settings& settings, Progress& progress);

/// Returns whether a table with these columns is one of lengths, and not one of measured times.
bool looksLikeLengths(const std::vector<std::string>& columns);

}  // namespace batchscope::plan
