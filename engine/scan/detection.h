#pragma once

// Tells datasets from dumps and from the folders of runs. JSON Lines may be any of these.

#include <string>

#include "engine/core/settings.h"

namespace batchscope::scan {

/// Returns whether a path is a dataset, tokenized or not. It reads no more than the first rows, and
/// throws nothing but for a list of files that is damaged.
bool isDataset(const std::string& path, const Settings& settings);

/// Returns whether an audit checks a file as one of a dataset. It is stricter, since the folder of
/// a run also holds logs, weights, and samples that a step has dumped.
bool isFileOfDataset(const std::string& path, const Settings& settings);

/// Returns whether a file opens as a table and has no column that may be meant for tokens, as is
/// the case with a log.
bool isTableWithoutTokens(const std::string& path, const Settings& settings);

/// Returns whether a dataset is also a dump that is small enough to list tensor by tensor.
bool isSmallDump(const std::string& path, const Settings& settings);

}  // namespace batchscope::scan
