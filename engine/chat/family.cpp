#include "engine/chat/family.h"

#include <algorithm>
#include <map>

#include <yaml-cpp/yaml.h>

#include "engine/chat/declarations.h"
#include "engine/chat/family_table.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "kernels/chat/markers.h"

namespace batchscope::chat {
namespace {

constexpr std::string_view eosWord = "{eos}";
constexpr std::string_view lineWord = "{line}";

/// Returns the keys that give a marker, each with what such a marker does.
const std::map<std::string, Marker, std::less<>>& markerKeys() {
  static const std::map<std::string, Marker, std::less<>> keys{
      {"system", {"", Act::Header, Role::System}},
      {"aside", {"", Act::Header | Act::Aside, Role::System}},
      {"user", {"", Act::Header, Role::User}},
      {"assistant", {"", Act::Header, Role::Assistant}},
      {"tool", {"", Act::Header, Role::Tool}},
      {"other", {"", Act::Header, Role::Other}},
      {"header-end", {"", Act::EndsHeader}},
      {"stop", {"", Act::Stop}},
      {"result", {"", Act::OpensResult}},
      {"resume", {"", Act::Resume}},
      {"think", {"", Act::OpensThinking}},
      {"think-end", {"", Act::ClosesThinking}},
      {"call", {"", Act::OpensCall}},
      {"call-end", {"", Act::ClosesCall}},
      {"start", {"", Act::Start}}};
  return keys;
}

/// White space around a marker is left out, since trainers and tokenizers treat it as they like.
void addMarker(Family& family, Marker kind, std::string_view text) {
  if (text.starts_with(lineWord)) {
    kind.acts |= Act::NeedsLine;
    text.remove_prefix(lineWord.size());
  }
  kind.text = trimmed(text);
  if (kind.text.empty() || std::ssize(kind.text) > longestMarker || !isValidUtf8(kind.text)) {
    fail("a marker must be UTF-8 text of 1 to {} bytes, not counting the white space around it",
         longestMarker);
  }
  auto known = std::ranges::find(family.markers, kind.text, &Marker::text);
  if (known == family.markers.end()) {
    family.markers.push_back(std::move(kind));
    return;
  }
  if (known->role != Role::None && kind.role != Role::None && known->role != kind.role) {
    fail("{} is the header of two roles", kind.text);
  }
  known->acts |= kind.acts;
  known->role = std::max(known->role, kind.role);
}

void addTrait(Family& family, std::string_view word) {
  const std::map<std::string_view, bool*> traits{{"bos", &family.opensWithBos},
                                                 {"repeats-bos", &family.traits.repeatsBos},
                                                 {"preamble", &family.traits.hasPreamble},
                                                 {"commonplace", &family.isCommonplace},
                                                 {"plain", &family.traits.isPlain}};
  if (!traits.contains(word)) {
    fail("traits takes bos, repeats-bos, preamble, commonplace and plain");
  }
  *traits.at(word) = true;
}

void addUnclosedRole(Family& family, std::string_view name) {
  const auto kind = markerKeys().find(name);
  if (kind == markerKeys().end() || kind->second.role == Role::None) {
    fail("unclosed takes the roles system, user, assistant and tool");
  }
  family.traits.unclosedRoles |= static_cast<uint8_t>(1U << static_cast<int>(kind->second.role));
}

/// Takes one value of one key. Throws Error with a clause that says what is wrong.
void describe(Family& family, std::string_view key, const std::string& value) {
  if (key == "stop" && value == eosWord) {
    family.traits.endsTurnsInEos = true;
  } else if (const auto kind = markerKeys().find(key); kind != markerKeys().end()) {
    addMarker(family, kind->second, value);
  } else if (key == "between") {
    if (!trimmed(value).empty() || std::ssize(value) > Gap::longest) {
      fail("between takes white space of at most {} bytes", Gap::longest);
    }
    family.gaps.push_back(value);
  } else if (key == "unclosed") {
    addUnclosedRole(family, value);
  } else if (key == "traits") {
    addTrait(family, value);
  } else if (key == "template") {
    family.templateSigns.push_back(value);
  } else if (key == "name" || key == "title") {
    (key == "name" ? family.name : family.title) = value;
  } else {
    std::vector<std::string> keys{"between", "unclosed", "traits"};
    std::ranges::transform(markerKeys(), std::back_inserter(keys),
                           [](const auto& entry) { return entry.first; });
    std::ranges::sort(keys);
    fail("the keys are {}", listed(keys, keys.size()));
  }
}

void describe(Family& family, const YAML::Node& entry) {
  for (const auto& item : entry) {
    for (const std::string& value : item.second.IsScalar()
                                        ? std::vector{item.second.Scalar()}
                                        : item.second.as<std::vector<std::string>>()) {
      describe(family, item.first.Scalar(), value);
    }
  }
}

/// Adds the markers that all families share, and the traits that follow from a family's markers.
Family completed(Family family, const Family& shared) {
  for (const Marker& marker : shared.markers) {
    addMarker(family, marker, marker.text);
  }
  constexpr int stoppingHeader = Act::Header | Act::Stop;
  family.traits.hasHeaderEnd = !family.markerThat(Act::EndsHeader).empty();
  family.traits.hasStoppingHeaders = std::ranges::any_of(family.markers, [](const Marker& marker) {
    return (marker.acts & stoppingHeader) == stoppingHeader && marker.role == Role::User;
  });
  return family;
}

struct FamilyTable {
  Family shared;
  std::vector<Family> families;
};

const FamilyTable& familyTable() {
  static const FamilyTable table = [] {
    const YAML::Node file = YAML::Load(std::string(familiesYaml));
    FamilyTable read;
    describe(read.shared, file["shared"]);
    for (const YAML::Node& entry : file["families"]) {
      Family family;
      describe(family, entry);
      read.families.push_back(completed(std::move(family), read.shared));
    }
    return read;
  }();
  return table;
}

bool hasHeaderOf(const Family& family, Role role) {
  return std::ranges::count(family.markers, role, &Marker::role) > 0;
}

}  // namespace

std::string_view Family::markerThat(uint16_t acts) const {
  const auto found = std::ranges::find_if(
      markers, [acts](const Marker& marker) { return (marker.acts & acts) != 0; });
  return found == markers.end() ? std::string_view() : found->text;
}

std::span<const std::string_view> familyChoices() {
  return choicesOfFamily;
}

const std::vector<Family>& builtInFamilies() {
  return familyTable().families;
}

std::optional<Family> customFamily(const Settings& settings) {
  constexpr size_t mostEntries = 100;
  const std::vector<std::string> entries = settings.texts(markerOption);
  if (entries.empty() && settings.text(familyOption) != "custom") {
    return std::nullopt;
  }
  if (entries.size() > mostEntries) {
    failPastLimit("--chat-marker takes at most {} entries, not {}.", mostEntries, entries.size());
  }
  Family family;
  for (const std::string& entry : entries) {
    const size_t equals = entry.find('=');
    try {
      describe(family, entry.substr(0, equals),
               equals == std::string::npos ? "" : entry.substr(equals + 1));
    } catch (const Error& error) {
      fail("--chat-marker cannot take \"{}\": {}.", printable(entry), error.what());
    }
  }
  if (!hasHeaderOf(family, Role::User) || !hasHeaderOf(family, Role::Assistant)) {
    fail("A chat family of your own needs --chat-marker user=TEXT and assistant=TEXT.");
  }
  family.name = "custom";
  family.title = family.title.empty() ? "your own markers" : family.title;
  family.isCustom = true;
  family.traits.endsTurnsInEos |= family.markerThat(Act::Stop).empty();
  if (family.traits.unclosedRoles == 0) {
    addUnclosedRole(family, "user");
  }
  return completed(std::move(family), familyTable().shared);
}

}  // namespace batchscope::chat
