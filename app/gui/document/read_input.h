#pragma once

#include <memory>

#include "app/gui/document/origin.h"
#include "app/gui/document/run_origin.h"
#include "engine/core/dump.h"
#include "engine/profiling/profile.h"
#include "engine/trtllm/spec.h"
#include "engine/trtllm/tree.h"

namespace batchscope::gui {

/// What an origin holds.
struct Input {
  /// Beside a profile, a tree or a run it has no tensors, and only says where that is from.
  std::shared_ptr<const Dump> dump;
  std::shared_ptr<const profiling::Profile> profile;
  trtllm::SharedTree tree;
  std::optional<trtllm::ModelSpec> spec;  ///< what the flags ask of that tree
  std::shared_ptr<const RunOrigin> run;
  Settings settings;  ///< that a report was made with
};

/// Throws Error.
Input readInput(const Origin& origin, const Settings& settings, Progress& progress);

}  // namespace batchscope::gui
