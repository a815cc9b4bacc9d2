#pragma once

#include "app/gui/document/origin.h"
#include "engine/core/settings.h"

namespace batchscope::gui {

/// Settings carry over from one file to the next, but for those that speak of one file alone. A
/// sample brings its own, and leaves none behind.
Settings carriedOver(const Settings& settings, const Origin& from, const Origin& to);

/// Whether a file has to be read again when its settings change so.
bool readsOtherwise(const Settings& before, const Settings& after, bool isProfile);

}  // namespace batchscope::gui
