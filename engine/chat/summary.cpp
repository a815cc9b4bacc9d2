#include "engine/chat/summary.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope::chat {
namespace {

Policy policyShownBy(const TurnTally& tally) {
  if (showWholeTexts(tally)) {
    return Policy::Whole;
  }
  if (tally.withSigns(TurnSign::AnswerTrained) == 0) {
    return Policy::Unknown;
  }
  return tally.withSigns(TurnSign::EarlierUntrained) > tally.withSigns(TurnSign::EarlierTrained)
             ? Policy::Last
             : Policy::Answers;
}

Policy policyStatedIn(const Settings& settings) {
  return static_cast<Policy>(std::ranges::find(detail::policyNames, settings.text(policyOption)) -
                             detail::policyNames.begin());
}

}  // namespace

std::string_view nameOf(Role role) {
  static constexpr std::array<std::string_view, roleCount> names{"text",      "system", "user",
                                                                 "assistant", "tool",   "other"};
  return names.at(static_cast<size_t>(role));
}

std::string_view nameOf(Part part) {
  static constexpr std::array<std::string_view, 6> names{"between turns", "header",    "thinking",
                                                         "body",          "tool call", "stop"};
  return names.at(static_cast<size_t>(part));
}

bool showWholeTexts(const TurnTally& tally) {
  constexpr int64_t chatsForOneDeparture = 20;
  const int64_t trained = tally.withSigns(TurnSign::PromptTrained);
  return trained > 0 && chatsForOneDeparture * tally.withSigns(TurnSign::PromptUntrained) <=
                            std::min(trained, tally.withSigns(TurnSign::OpensChat));
}

Summary::Summary(const Choice& choice, const TurnTally& turns, const Settings& settings,
                 bool hasLabels)
    : family(choice.format->family.name),
      title(choice.format->family.title),
      because(choice.because),
      tally(turns),
      knowsTrained(hasLabels),
      shown(hasLabels ? policyShownBy(tally) : Policy::Unknown),
      stated(policyStatedIn(settings)) {}

int64_t Summary::turnCount() const {
  int64_t turns = 0;
  for (const RoleCount& role : tally.roles) {
    turns += role.turns;
  }
  return turns;
}

std::string Summary::formatText() const {
  return fmt::format("{}: {} of {}", title, counted(tally.withSigns(TurnSign::OpensChat), "chat"),
                     counted(turnCount(), "turn"));
}

std::string Summary::policyText() const {
  if (shown == Policy::Whole) {
    return "the whole text";
  }
  if (shown == Policy::Unknown) {
    if (tally.withSigns(TurnSign::Inverted) > 0) {
      return "prompts, and no answer";
    }
    return tally.of(Role::Assistant).trained > 0 ? "by no policy that can be told" : "no answer";
  }
  const int64_t stops = tally.withSigns(TurnSign::StopTrained);
  std::string_view ending = stops == 0 ? ", and no stop token" : " and their stop tokens";
  if (stops > 0 && tally.withSigns(TurnSign::StopUntrained) > 0) {
    ending = " and some of their stop tokens";
  }
  return fmt::format("{}{}", shown == Policy::Last ? "the last answers" : "answers", ending);
}

std::string Summary::sharesText() const {
  std::vector<std::string> shares;
  for (const Role role : listedRoles) {
    if (const RoleCount& count = tally.of(role); count.tokens > 0) {
      shares.push_back(fmt::format("{} {}", nameOf(role), percentage(count.trained, count.tokens)));
    }
  }
  return listed(shares);
}

std::string Summary::trainedText() const {
  const std::string shares = sharesText();
  return knowsTrained
             ? fmt::format("trained: {}{}{}", policyText(), shares.empty() ? "" : "; ", shares)
             : "";
}

void Summary::writeJson(JsonWriter& json) const {
  json.key("family").text(family);
  if (shown == Policy::Unknown) {
    json.key("policy").null();
  } else {
    json.key("policy").text(detail::policyNames.at(static_cast<size_t>(shown)));
  }
  json.key("chats").integer(tally.withSigns(TurnSign::OpensChat));
  json.key("roles").beginObject();
  for (const Role role : listedRoles) {
    if (const RoleCount& count = tally.of(role); count.turns > 0) {
      json.key(nameOf(role)).beginObject();
      json.key("turns").integer(count.turns);
      json.key("tokens").integer(count.tokens);
      json.key("trained").integerOrNull(knowsTrained ? std::optional(count.trained) : std::nullopt);
      json.endObject();
    }
  }
  json.endObject();
}

}  // namespace batchscope::chat
