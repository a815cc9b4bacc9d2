#pragma once

#include "engine/core/settings.h"
#include "engine/session/locator.h"

namespace batchscope::gui {

/// Settings carry over from one file to the next, but for those that speak of one file alone. A
/// sample brings its own, and leaves none behind.
Settings carriedOver(const Settings& settings, const session::Locator& from,
                     const session::Locator& to);

/// Whether a file has to be read again when its settings change so.
bool readsOtherwise(const Settings& before, const Settings& after, bool isProfile);

}  // namespace batchscope::gui
