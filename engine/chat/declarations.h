#pragma once

// The options of chats.

#include "engine/core/options.h"

namespace batchscope::chat {

/// What a batch trains of its chats. The order is that of the choices of --trains.
enum class Policy : uint8_t { Whole, Answers, Last, Unknown };

namespace detail {

inline constexpr auto policyNames = options::detail::words("whole", "answers", "last");

}  // namespace detail

std::span<const std::string_view> familyChoices();

inline constexpr Option familyOption{
    .name = "chat",
    .type = OptionType::Choice,
    .label = "Chat format",
    .help = "The family whose markers delimit the turns, in place of what the ids show",
    .valueName = "FAMILY",
    .unsetLabel = "detect",
    .listChoices = familyChoices,
};

/// This option has no label, and so no field in the window, because its several entries belong in a
/// settings file.
inline constexpr Option markerOption{
    .name = "chat-marker",
    .type = OptionType::TextList,
    .help = "A marker of a chat family of your own, as in user=<|human|>",
    .valueName = "KEY=TEXT",
};

inline constexpr Option policyOption{
    .name = "trains",
    .type = OptionType::Choice,
    .label = "Trains",
    .help = "What is meant to be trained of each chat. Any departure from it is then an error",
    .unsetLabel = "as it shows",
    .choices = detail::policyNames,
};

}  // namespace batchscope::chat
