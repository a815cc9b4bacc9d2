#pragma once

#include "engine/core/settings.h"
#include "engine/session/locator.h"

namespace batchscope::gui {

/// Returns the settings that carry over from one input to the next, which are all but those that
/// apply to one file only. A sample brings its own settings, and passes none on to the next input.
Settings carriedOver(const Settings& settings, const session::Locator& from,
                     const session::Locator& to);

/// Returns those of the given options that a dump could store a value for.
OptionList storableInDumps(const Settings& settings);

/// Returns whether a file has to be read again when the settings change from `before` to `after`.
bool readsOtherwise(const Settings& before, const Settings& after, bool isProfile);

/// Returns whether the change from `before` to `after` may change which shards are joined with the
/// file at `locator`.
bool joinsOtherwise(const Settings& before, const Settings& after, const session::Locator& locator);

}  // namespace batchscope::gui
