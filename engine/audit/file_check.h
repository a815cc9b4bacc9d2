#pragma once

#include <string>

#include "engine/core/context.h"
#include "engine/session/session.h"

namespace batchscope::audit {

/// Runs `check` on one file, and returns its line of a report, also if it cannot be read or is no
/// dump. Throws only Cancelled and DeviceError.
std::string checkFile(const Context& context, const session::Session& session,
                      const std::string& path);

}  // namespace batchscope::audit
