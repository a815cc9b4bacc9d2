#pragma once

// Finds the chats of a batch, in the family that fits it best.

#include <optional>

#include "engine/chat/lexicon.h"
#include "kernels/chat/turns.h"

namespace batchscope::chat {

struct Chats {
  const Format* format = nullptr;  ///< It points into the lexicon.
  std::string because;             ///< These words complete "since ...".
  /// It is set if the markers are only text to the model, and its template writes those of another
  /// family.
  const Format* foreignTo = nullptr;
  FoundTurns found;
};

/// Returns nothing for plain text, and for --chat none. `markers` must come from the lexicon's
/// alphabet.
std::optional<Chats> findChats(Device& device, const Lexicon& lexicon, const Settings& settings,
                               const FoundMarkers& markers, const Training& training);

}  // namespace batchscope::chat
