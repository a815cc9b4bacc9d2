#include <algorithm>

#include <fmt/format.h>

#include "engine/check/areas.h"
#include "engine/core/text.h"
#include "packaging/reference/reference.h"

namespace batchscope::reference {
namespace {

constexpr std::string_view generatedNotice =
    "<!-- Generated from the declarations. To renew it: cmake --build build --target docs -->\n\n";

std::string markdownText(std::string_view text) {
  return escaped(text, "\\`*<[|");
}

/// A flag, and who takes it. Commands may give one name different meanings.
struct FlagUse {
  const Option* option = nullptr;
  std::vector<std::string> takers;
};

void addUses(std::vector<FlagUse>& uses, const Usage& usage, const std::string& taker) {
  for (const Option* option : usage.options()) {
    const auto known = std::ranges::find(uses, option, &FlagUse::option);
    (known != uses.end() ? *known : uses.emplace_back(FlagUse{option})).takers.push_back(taker);
  }
}

}  // namespace

std::string rulesPage() {
  std::string contents;
  std::string entries;
  for (const Area& area : allAreas()) {
    if (area.rules.empty()) {
      continue;
    }
    contents +=
        fmt::format("- [{0}](#{0}): {1}\n", area.name, counted(std::ssize(area.rules), "rule"));
    entries += fmt::format("\n## {}\n", area.name);
    for (const Rule* rule : area.rules) {
      entries += fmt::format("\n### {}\n\n*{}.* {}\n\n{}\n\n**Try:** {}\n", rule->id,
                             nameOf(rule->severity), markdownText(rule->when),
                             markdownText(rule->why), markdownText(rule->advice));
    }
  }
  return fmt::format(
      "{}# Rules\n\nEach rule has its severity, what it looks for, why that matters, and what to "
      "try.\n`batchscope-cli rules RULE` prints the same, and `--ignore RULE` leaves a rule's "
      "findings out.\n\n{}{}",
      generatedNotice, contents, entries);
}

std::string flagsPage(const Program& cli, const Program& window) {
  std::vector<FlagUse> uses;
  for (const Usage& command : cli.commands) {
    addUses(uses, command, command.name);
  }
  addUses(uses, window.usage, "the window");
  std::ranges::stable_sort(uses, {}, [](const FlagUse& use) { return use.option->name; });

  const OptionList storable = storableOptions();
  std::string rows;
  for (const auto& [option, takers] : uses) {
    const bool isKey = std::ranges::count(storable, option->name, &Option::name) > 0;
    rows += fmt::format(
        "| `{}` | {} | {} | {} |\n", escaped(flagText(*option), "|"),
        markdownText(fullHelpOf(*option)),
        takers.size() >= cli.commands.size() - 1 ? "nearly all" : listed(takers, takers.size()),
        isKey ? "yes" : "");
  }
  return fmt::format(
      "{}# Flags\n\nThose marked as keys may also stand in a [settings file](cli.md#settings-files)"
      ".\n\n| Flag | Meaning | Taken by | Key |\n|---|---|---|---|\n{}",
      generatedNotice, rows);
}

}  // namespace batchscope::reference
