#pragma once

// Finds the chats of a batch, in the family that fits it best.

#include <optional>

#include "engine/chat/lexicon.h"
#include "kernels/chat/turns.h"

namespace batchscope::chat {

/// The family in which chats are read.
struct Choice {
  const Format* format = nullptr;  ///< It points into the lexicon.
  std::string because;             ///< These words complete "since ...".
  /// It is set if the markers are only text to the model, and its template writes those of another
  /// family.
  const Format* foreignTo = nullptr;
};

struct Chats : Choice {
  FoundTurns found;
};

/// Returns nothing for plain text, and for --chat none. `markers` must come from the lexicon's
/// alphabet.
std::optional<Chats> findChats(Device& device, const Lexicon& lexicon, const Settings& settings,
                               const FoundMarkers& markers, const Training& training);

/// Finds the chats in a family that is settled already.
Chats findChatsAs(Device& device, const Choice& choice, const Settings& settings,
                  const FoundMarkers& markers, const Training& training);

/// Returns the likeliest family, if the headers that were sighted are its own tokens.
std::optional<Choice> choiceByTokens(const Lexicon& lexicon, const Settings& settings,
                                     const std::vector<Sighted>& sighted);

/// The size of the text in which a family's turns were looked for.
struct Extent {
  int64_t sequences = 0;
  int64_t tokens = 0;
};

/// Returns whether the turns that were found bear out a choice that choiceByTokens made.
bool isUpheldByTurns(const Choice& choice, const TurnTally& tally, Extent extent);

}  // namespace batchscope::chat
