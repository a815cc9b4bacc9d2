#pragma once

// These functions refuse a --map that does nothing, which would leave the user sure that a tensor
// was checked.

#include "engine/report/report.h"

namespace batchscope {

/// Throws Error for a role that no area knows. With an `area`, it also throws for one that this
/// area does not read, unless it comes from a settings file, which may serve several commands.
void requireKnownRoles(const Settings& settings, std::string_view area = {});

/// Throws Error for a role whose tensor was there, and was read in no batch of the report.
void requireMappingsUsed(const CheckReport& report, const Settings& settings);

}  // namespace batchscope
