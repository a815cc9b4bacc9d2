#pragma once

// The commands on profiling tables share this operand, these options and these readers.

#include "app/cli/commands.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"

namespace batchscope::cli {

inline Operand tablesOperand() {
  return {"INPUT", "A folder with an op_mapping.yaml, or one CSV file"};
}

inline OptionGroup tableOptionGroup() {
  return {"Profiling tables", profiling::tableOptions()};
}

/// Reads the tables that the first operand names, and keeps their notes. Throws Error for a flat
/// file of no known layout.
inline profiling::Profile readProfile(Console& console, const Settings& settings) {
  profiling::Profile profile =
      profiling::loadProfile(console.operand(0), settings, console.progress());
  requireKnownLayout(profile);
  for (const std::string& note : profile.notes) {
    console.note(note);
  }
  return profile;
}

/// Reads the tables for the commands that pass over unusable tables and bad rows, which they
/// mention.
profiling::Profile readUsableProfile(Console& console);

}  // namespace batchscope::cli
