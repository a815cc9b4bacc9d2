#pragma once

#include "app/cli/console.h"

namespace batchscope::cli {

/// Returns what `info` prints of a dataset: its splits, files and columns. With `readsRows`, it
/// also measures the samples.
std::string datasetInfo(Console& console, const std::string& path, bool readsRows);

}  // namespace batchscope::cli
