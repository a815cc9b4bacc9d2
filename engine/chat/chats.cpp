#include "engine/chat/chats.h"

#include <algorithm>
#include <set>

#include "engine/chat/declarations.h"

namespace batchscope::chat {
namespace {

/// How well a family's claim on a batch is backed, from the weakest on.
enum class Backing : uint8_t { None, UnknownRoles, Words, Text, Model, Tokens, Stated };

struct Claim {
  Backing backing = Backing::None;
  int64_t templateSigns = 0;
  /// Where one header is a prefix of another, the longer one is the stronger evidence.
  int64_t headerBytes = 0;
  int64_t otherMarkers = 0;
  const Format* format = nullptr;

  auto strength() const { return std::tuple{backing, templateSigns, headerBytes, otherMarkers}; }
};

/// What a batch shows of the headers of users and assistants.
struct Speakers {
  std::set<Role> roles;
  bool hasToken = false;  ///< The vocabulary has a token for one of these headers.
  bool isToken = false;   ///< The batch holds one as that token.
};

Backing backingOf(const Format& format, const Speakers& speakers) {
  if (format.family.isCustom) {
    return Backing::Stated;
  }
  if (speakers.isToken) {
    return Backing::Tokens;
  }
  if (format.isInTemplate || speakers.hasToken) {
    return Backing::Model;
  }
  if (speakers.roles.size() < 2) {
    return Backing::None;
  }
  return format.family.isCommonplace ? Backing::Words : Backing::Text;
}

Claim claimOf(const Lexicon& lexicon, const Format& format, const std::vector<Sighted>& sighted) {
  Claim claim{.templateSigns = format.isInTemplate ? std::ssize(format.family.templateSigns) : 0,
              .format = &format};
  Speakers speakers;
  std::set<int64_t> counted;
  bool hasUnknownRole = false;
  for (int64_t spelling = 1; spelling < std::ssize(sighted); ++spelling) {
    const Meaning& meaning = format.grammar.meanings[spelling];
    if (!sighted[spelling].any() || meaning.acts == 0) {
      continue;
    }
    if (meaning.role == Role::Other) {
      hasUnknownRole = true;
      continue;
    }
    if (meaning.role == Role::User || meaning.role == Role::Assistant) {
      speakers.roles.insert(meaning.role);
      speakers.hasToken = speakers.hasToken || meaning.hasToken;
      speakers.isToken = speakers.isToken || (meaning.hasToken && sighted[spelling].asToken);
    }
    if (counted.insert(meaning.spelling).second) {
      const bool isHeader = meaning.role != Role::None;
      claim.headerBytes += isHeader ? std::ssize(lexicon.textOf(meaning.spelling)) : 0;
      claim.otherMarkers += isHeader ? 0 : 1;
    }
  }
  if (!speakers.roles.empty()) {
    claim.backing = backingOf(format, speakers);
  } else if (hasUnknownRole && format.isInTemplate) {
    claim.backing = Backing::UnknownRoles;
  }
  return claim;
}

/// Returns the families that may fit, the likeliest first.
std::vector<Claim> claimsOn(const Lexicon& lexicon, const Settings& settings,
                            const std::vector<Sighted>& sighted) {
  std::vector<Claim> claims;
  for (const Format& format : lexicon.formats()) {
    if (!settings.has(familyOption)) {
      claims.push_back(claimOf(lexicon, format, sighted));
    } else if (settings.text(familyOption) == format.family.name) {
      claims.push_back({.backing = Backing::Stated, .format = &format});
    }
  }
  std::erase_if(claims, [](const Claim& claim) { return claim.backing == Backing::None; });
  std::ranges::stable_sort(claims, std::greater<>(), &Claim::strength);
  return claims;
}

/// Returns whether the turns bear out a claim, since ordinary text may only quote markers. Markers
/// that are no tokens must open at least half of the sequences. Even markers that are tokens may be
/// mere quotes, as in source code: they then stand within a few documents, all of whose text is
/// trained.
bool isUpheld(const Claim& claim, const TurnTally& tally, Extent extent) {
  const int64_t conversations = tally.withSigns(TurnSign::OpensConversation);
  if (claim.backing == Backing::Words || claim.backing == Backing::Text) {
    return 2 * conversations >= extent.sequences;
  }
  const RoleCount& users = tally.of(Role::User);
  const RoleCount& answers = tally.of(Role::Assistant);
  const int64_t unknown = tally.withSigns(TurnSign::UnknownRole);
  if (answers.turns == 0 && unknown > 0 && claim.format->mayHaveOwnRoles &&
      claim.backing != Backing::Stated) {
    return false;
  }
  if (users.turns + answers.turns == 0) {
    return unknown > extent.sequences;
  }
  return claim.backing == Backing::Stated || conversations > 0 || users.trained < users.tokens ||
         4 * (users.tokens + answers.tokens) >= extent.tokens;
}

std::string reasonOf(const Claim& claim) {
  if (claim.backing == Backing::Stated) {
    return claim.format->family.isCustom ? "--chat-marker gives them" : "--chat says so";
  }
  if (claim.format->isInTemplate) {
    return "the ids and the model's template have its markers";
  }
  return claim.backing == Backing::Tokens ? "the ids have its markers" : "the text has its markers";
}

Grammar withEos(Grammar grammar, const Settings& settings) {
  std::vector<int64_t> stopIds = settings.integers(options::eosId);
  stopIds.insert(stopIds.end(), grammar.stopIds.begin(), grammar.stopIds.end());
  grammar.stopIds = HostArray<int64_t>::copyOf(stopIds);
  return grammar;
}

}  // namespace

std::optional<Chats> findChats(Device& device, const Lexicon& lexicon, const Settings& settings,
                               const FoundMarkers& markers, const Training& training) {
  for (const Claim& claim : claimsOn(lexicon, settings, markers.sighted)) {
    Chats chats = findChatsAs(device,
                              {claim.format, reasonOf(claim),
                               claim.backing == Backing::Text ? lexicon.ofTemplate() : nullptr},
                              settings, markers, training);
    if (isUpheld(claim, chats.found.tally, {training.sequences.count(), training.tokens})) {
      return chats;
    }
  }
  return std::nullopt;
}

Chats findChatsAs(Device& device, const Choice& choice, const Settings& settings,
                  const FoundMarkers& markers, const Training& training) {
  return {choice, findTurns(device, markers, withEos(choice.format->grammar, settings), training)};
}

std::optional<Choice> choiceByTokens(const Lexicon& lexicon, const Settings& settings,
                                     const std::vector<Sighted>& sighted) {
  const std::vector<Claim> claims = claimsOn(lexicon, settings, sighted);
  if (claims.empty() || claims.front().backing < Backing::Tokens) {
    return std::nullopt;
  }
  return Choice{claims.front().format, reasonOf(claims.front())};
}

bool isUpheldByTurns(const Choice& choice, const TurnTally& tally, Extent extent) {
  return isUpheld({.backing = Backing::Tokens, .format = choice.format}, tally, extent);
}

}  // namespace batchscope::chat
