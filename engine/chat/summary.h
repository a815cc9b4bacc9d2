#pragma once

#include <array>
#include <string>

#include "engine/chat/chats.h"
#include "engine/chat/declarations.h"
#include "engine/core/json_writer.h"

namespace batchscope::chat {

/// These roles are listed, in this order.
inline constexpr std::array listedRoles{Role::System, Role::User, Role::Assistant, Role::Tool,
                                        Role::Other};

std::string_view nameOf(Role role);
std::string_view nameOf(Part part);

/// Returns whether chats are trained as whole texts. Among many, a few may depart from that.
bool showWholeTexts(const TurnTally& tally);

/// What the chats of a batch are, and what is trained of them. It holds no device memory.
struct Summary {
  /// `hasLabels` says whether anything shows which tokens are trained.
  Summary(const Choice& choice, const TurnTally& turns, const Settings& settings, bool hasLabels);

  std::string family;
  std::string title;
  std::string because;
  TurnTally tally;
  bool knowsTrained = false;
  Policy shown = Policy::Unknown;   ///< It is unknown if no answer and no whole text is trained.
  Policy stated = Policy::Unknown;  ///< It is unknown without --trains.

  /// Returns the policy that the turns are held to.
  Policy policy() const { return stated != Policy::Unknown ? stated : shown; }

  int64_t turnCount() const;

  /// Returns a text such as "ChatML: 4 chats of 18 turns".
  std::string formatText() const;

  /// Returns a text such as "answers and their stop tokens".
  std::string policyText() const;

  /// Returns a text such as "user 12.5%, assistant 100%".
  std::string sharesText() const;

  /// Returns a text such as "trained: the whole text; user 100%, assistant 100%", or an empty one
  /// if the batch has no labels.
  std::string trainedText() const;

  /// Writes its keys into the object that is open.
  void writeJson(JsonWriter& json) const;
};

}  // namespace batchscope::chat
