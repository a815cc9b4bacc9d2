#pragma once

// The rest of the engine, other areas included, may use this much of packing.

#include "engine/area/area.h"
#include "engine/packing/geometry.h"
#include "engine/packing/pack.h"
#include "engine/report/report.h"

namespace batchscope::packing {

const Area& area();

struct CheckSummary;

/// Returns what a report tells of a batch, or a dataset, with that summary.
AreaResult resultOf(const CheckSummary& summary, const Settings& settings);

/// Packing takes each row for one sequence with unshifted labels, and has few rules of its own.
/// Says why that does not suit a checked batch, or returns an empty text if it does.
std::string caveatOfPacking(const intake::Batch& batch, const BatchReport& report);

}  // namespace batchscope::packing
