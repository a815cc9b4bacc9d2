#pragma once

#include "engine/area/area.h"

namespace batchscope::run {

/// Returns the area of the rules that hold the files of a run against each other. It checks no
/// batch by itself, and an audit calls its rules.
const Area& area();

}  // namespace batchscope::run
