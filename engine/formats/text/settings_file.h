#pragma once

// A settings file is YAML: `version: 1`, and flags under their own names.

#include <string>

#include "engine/core/settings.h"

namespace batchscope::formats {

/// Finds an option by the name of its flag, with or without its dashes, and with `_` allowed for
/// `-`. Throws Error, listing `known`, if there is none.
const Option& optionForKey(std::string key, const OptionList& known);

/// `known` are the options that the file may hold. Throws Error, naming the file and the line.
Settings readSettingsFile(const std::string& path, const OptionList& known);

void writeSettingsFile(const std::string& path, const Settings& settings);

}  // namespace batchscope::formats
