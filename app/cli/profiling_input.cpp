#include "app/cli/profiling_input.h"

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope::cli {

void noteWhatIsLeftOut(Console& console, const profiling::Profile& profile) {
  int64_t unusable = 0;
  int64_t badRows = 0;
  for (const profiling::Table& table : profile.tables) {
    unusable += table.isUsable() ? 0 : 1;
    badRows += std::ssize(table.badRows);
  }
  for (const auto& [count, noun] : {std::pair{unusable, "unusable table"}, {badRows, "bad row"}}) {
    if (count > 0) {
      console.note(
          fmt::format("{} left out; check says why.", countedWith(count, noun, "was", "were")));
    }
  }
}

profiling::Profile readUsableProfile(Console& console) {
  profiling::Profile profile = readProfile(console, console.settings());
  requireNoFlatPointer(profile);
  requirePoints(profile, console.settings());
  noteWhatIsLeftOut(console, profile);
  return profile;
}

}  // namespace batchscope::cli
