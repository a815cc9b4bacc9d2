#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/settings.h"
#include "kernels/chat/grammar.h"

namespace batchscope::chat {

struct Marker {
  std::string text;
  uint16_t acts = 0;  ///< These are the bits of Act.
  Role role = Role::None;
};

/// One entry of resources/chat_families.yaml, which explains its keys. Code asks for a trait, and
/// never which family it has.
struct Family {
  std::string name;
  std::string title;
  std::vector<std::string> templateSigns;
  std::vector<Marker> markers;
  std::vector<std::string> gaps;
  Traits traits;
  bool opensWithBos = false;
  bool isCommonplace = false;
  bool isCustom = false;

  /// Returns the text of its first marker that does any of these acts, or an empty one.
  std::string_view markerThat(uint16_t acts) const;
};

const std::vector<Family>& builtInFamilies();

/// Returns the family that --chat-marker describes, if any. Throws Error if that is no family, or
/// if --chat asks for one and there is none.
std::optional<Family> customFamily(const Settings& settings);

}  // namespace batchscope::chat
