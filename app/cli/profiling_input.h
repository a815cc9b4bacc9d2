#pragma once

// The commands on profiling tables share this operand, these options and these readers.

#include "app/cli/commands.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/loading/shelf.h"

namespace batchscope::cli {

inline Operand tablesOperand() {
  return {"INPUT",
          "A table in CSV or Parquet, a profiler's output, a folder of those, or a database"};
}

inline OptionGroup tableOptionGroup() {
  return {"Profiling tables", profiling::tableOptions()};
}

/// Reads the tables that the first operand names, and keeps their notes. Throws Error for a flat
/// file of no known layout.
inline profiling::Profile readProfile(Console& console, const Settings& settings) {
  profiling::Profile profile =
      withChosenFilesRead(profiling::loadProfile(console.operand(0), settings, console.progress()),
                          settings, console.progress());
  requireKnownLayout(profile);
  requireColumnsOfConditions(profile);
  for (const std::string& note : profile.notes) {
    console.note(note);
  }
  return profile;
}

/// Mentions a profile's unusable tables and bad rows.
void noteWhatIsLeftOut(Console& console, const profiling::Profile& profile);

/// Compares the tables of both operands, and returns the exit code.
int runDiffOfTables(Console& console);

/// Reads the tables for the commands that pass over unusable tables and bad rows, which they
/// mention.
profiling::Profile readUsableProfile(Console& console);

}  // namespace batchscope::cli
