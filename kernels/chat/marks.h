#pragma once

// A *marker* is a text that gives a chat its form, such as a header or a stop token. A *turn* runs
// from one header to the next, and a *chat* is the turns of one conversation. A sequence may hold
// several chats.

#include <cstdint>

namespace batchscope::chat {

enum class Role : uint8_t {
  None,  ///< It is padding, a chat's BOS, or plain text.
  System,
  User,
  Assistant,
  Tool,
  Other,  ///< The family does not know the role that the header names.
};

inline constexpr int roleCount = 6;

enum class Part : uint8_t { Between, Header, Thinking, Body, Call, Stop };

/// What a token is in its chat.
struct Tag {
  Role role = Role::None;
  Part part = Part::Between;

  bool operator==(const Tag&) const = default;
};

/// What is known of a token. The last two bits come from its place in the batch, and the others
/// from its id.
struct TokenMark {
  enum : uint8_t {
    MayOpenMarker = 1,  ///< It is also set at the start of each sequence, and for EOS and BOS.
    Blank = 2,          ///< It is white space or padding.
    Added = 4,          ///< It is an added token, or an id that has no text.
    Special = 8,
    Eos = 16,
    Bos = 32,
    Trained = 64,    ///< A label that the loss sees asks for it.
    Detached = 128,  ///< It is padding, or opens a sequence, so no text leads up to it.

    NoText = Blank | Added | Detached,
  };
};

/// What a marker does. One marker may do several things.
struct Act {
  enum : uint16_t {
    Header = 1,
    EndsHeader = 2,
    Stop = 4,
    Resume = 8,
    Start = 16,
    OpensThinking = 32,
    ClosesThinking = 64,
    OpensCall = 128,
    ClosesCall = 256,
    OpensResult = 512,
    Aside = 1024,      ///< It is a system header that starts no new chat.
    NeedsLine = 2048,  ///< It counts only at the start of a line.
    Eos = 4096,
    Bos = 8192,
  };
};

/// What is wrong with the form of a chat at a marker.
struct Flaw {
  enum : uint32_t {      // NOLINT(performance-enum-size): this is the width of the marks.
    Spelled = 1U << 0U,  ///< The marker has a token of its own, and stands here in pieces.
    Foreign = 1U << 1U,  ///< It is another family's marker, in pieces.
    MidTurn = 1U << 2U,
    Twice = 1U << 3U,
    BosInside = 1U << 4U,
    OpenThinking = 1U << 5U,
    DoubledThinking = 1U << 6U,
    TwoUsers = 1U << 7U,
    Between = 1U << 8U,
    NoStart = 1U << 9U,  ///< The sequence's first chat has no BOS, which not every family needs.
  };
};

/// What a turn shows. No bit depends on the policy, which follows from the counts of all of them.
struct TurnSign {
  enum : uint32_t {  // NOLINT(performance-enum-size): this is the width of the marks.
    OpensChat = 1U << 0U,
    OpensConversation = 1U << 1U,  ///< Its sequence opens with a header, as a chat does.

    PromptTrained = 1U << 2U,    ///< Some of its text is trained.
    PromptUntrained = 1U << 3U,  ///< It is not trained from its start, or mostly not.

    AnswerTrained = 1U << 4U,
    EarlierTrained = 1U << 5U,  ///< It is trained, and a later user turn has an answer too.
    Inverted = 1U << 6U,        ///< Its chat trains prompts, and no answer.
    /// It is untrained after a trained answer, or in a chat that trains only markers.
    Skipped = 1U << 7U,
    EarlierUntrained = 1U << 8U,  ///< It is untrained, and comes before all trained answers.
    InUntrainedChat = 1U << 9U,   ///< Its chat trains nothing, though its sequence does.

    LosesOne = 1U << 10U,
    LosesSeveral = 1U << 11U,
    Late = 1U << 12U,

    StopTrained = 1U << 13U,
    StopUntrained = 1U << 14U,
    LastStopUntrained = 1U << 15U,
    StopIsPad = 1U << 16U,  ///< Its untrained stop has the pad id.
    Early = 1U << 17U,      ///< Its stop is untrained, and one token before its text is trained.

    CutOff = 1U << 18U,
    NoStop = 1U << 19U,
    OtherStop = 1U << 20U,
    Empty = 1U << 21U,
    GenerationPrompt = 1U << 22U,
    UnknownRole = 1U << 23U,  ///< Its role is unknown, and its chat has no answer.
    Holed = 1U << 24U,        ///< It is trained from its start to its stop, but not all of it.
  };
};

}  // namespace batchscope::chat
