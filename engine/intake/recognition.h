#pragma once

#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Finds the trainer that --trainer names or whose signs the fields show, and gives the fields the
/// usual names of their roles. A name that is taken already, or that --map gave, stays.
Recognition recogniseTrainer(std::vector<Field>& fields, const Settings& settings);

}  // namespace batchscope::intake
