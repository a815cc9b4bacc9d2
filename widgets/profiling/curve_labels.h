#pragma once

#include <span>
#include <string>
#include <vector>

#include <QString>

#include "engine/profiling/profile.h"

namespace batchscope::widgets {

/// Returns those of the table's telling keys in which these curves differ.
std::vector<size_t> keysThatDiffer(const profiling::Table& table, std::span<const int64_t> curves);

/// Sorts curves into the order in which the tree lists them.
void sortByKeys(const profiling::Table& table, std::vector<int64_t>& curves);

/// Returns a label such as "n=4096 · k=512" from those keys that have a value. It may be empty.
QString labelByKeys(const profiling::Table& table, int64_t curve, std::span<const size_t> keys);

/// Returns a label made of all telling keys, or the table's name if that would be empty.
QString curveLabel(const profiling::Table& table, int64_t curve);

/// Returns a text such as "sglang 0.5.14", which tells one file of a folder from another.
QString facetsThatDiffer(const profiling::ShelfEntry& entry, const profiling::ShelfEntry& other);

}  // namespace batchscope::widgets
