#pragma once

#include "engine/samples/files.h"

namespace batchscope::samples {

/// A profiling database of an imagined accelerator. Its times come from a formula, with seeded
/// noise and a few planted faults. Nothing in it was measured.
Files syntheticDatabase();

/// One table of matrix products in aiconfigurator's layout, from a formula too. Its largest shapes
/// are missing, as they are where memory ran out.
Files syntheticGemmTable();

}  // namespace batchscope::samples
