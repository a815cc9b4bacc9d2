#pragma once

#include <memory>
#include <optional>

#include "app/gui/document/run_origin.h"
#include "engine/session/session.h"
#include "engine/trtllm/spec.h"

namespace batchscope::gui {

/// An open input, and what the window takes from it besides.
struct OpenedInput {
  session::OpenInput input;
  std::optional<trtllm::ModelSpec> spec;  ///< This is what the flags ask of a tree.
  std::shared_ptr<const RunOrigin> run;
  Settings settingsOfReport;
  /// These options were set for an earlier dump, and this dump stores its own values for them.
  OptionList ownOptions;
};

/// Opens an input for the window. Throws Error if that fails, and also for an input that would
/// leave the window with nothing to show.
OpenedInput openForWindow(const session::Session& session, session::Locator locator,
                          Progress& progress);

/// Opens an input as `openForWindow` does, and joins a shard with the others of its group.
OpenedInput openWhole(const Context& context, const session::Session& session,
                      const session::Locator& locator);

/// Says why the files are not all the shards of one batch, or returns an empty text if they are.
std::string obstacleToJoining(const Context& context, const session::Session& session,
                              const std::vector<std::string>& paths);

}  // namespace batchscope::gui
