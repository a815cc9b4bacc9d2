#pragma once

// Six cameras on a street, with the depths and features that a good network would predict.

#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::samples {

std::vector<NamedTensor> streetRig();

/// Returns the same rig with two faults: one camera's pose is turned, and the output has x and y
/// swapped.
std::vector<NamedTensor> faultyStreetRig();

}  // namespace batchscope::samples
