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

/// The batch that several files make, or else why they are not all the shards of one.
struct JoinAttempt {
  std::optional<OpenedInput> whole;
  std::string obstacle;
};

/// Joins the files that the locator names, if they are the shards of one batch.
JoinAttempt tryJoining(const Context& context, const session::Session& session,
                       const session::Locator& locator);

}  // namespace batchscope::gui
