#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/common/window_usage.h"
#include "engine/check/areas.h"
#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/samples/samples.h"
#include "packaging/reference/reference.h"

namespace batchscope::reference {
namespace {

/// Parted by spaces. Empty if its values cannot be listed.
std::string valuesOf(const Option& option) {
  std::vector<std::string_view> values(option.allChoices().begin(), option.allChoices().end());
  const auto into = std::back_inserter(values);
  if (&option == &options::ignore) {
    std::ranges::transform(allRules(), into, &Rule::id);
  } else if (&option == &gui::sampleOption) {
    std::ranges::transform(samples::all(), into, &samples::Sample::name);
  } else if (&option == &gui::workspaceOption) {
    std::ranges::transform(allAreas(), into, &Area::name);
  }
  return fmt::format("{}", fmt::join(values, " "));
}

std::string suggestionsOf(const Usage& usage) {
  return usage.operands.empty()
             ? ""
             : fmt::format("{}", fmt::join(usage.operands.front().suggestions, " "));
}

std::string functionNameOf(const Program& program) {
  std::string name = "_" + program.usage.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

/// Sets `flags` and `operands`, and `values` if the word before is a flag that has some.
std::string bashCaseOf(std::string_view pattern, const Usage& usage) {
  std::string flags = "--help";
  std::string cases;
  for (const Option* option : usage.options()) {
    flags += " " + option->flag();
    if (const std::string values = valuesOf(*option); !values.empty()) {
      cases += fmt::format("        {}) values='{}' ;;\n", option->flag(), values);
    }
  }
  return fmt::format(
      "    {})\n      flags='{}'\n      operands='{}'\n      case $previous in\n{}      esac\n"
      "      ;;\n",
      pattern, flags, suggestionsOf(usage), cases);
}

std::string zshSpecOf(const Option& option) {
  std::string spec =
      fmt::format("{}{}{}[{}]", option.isList() ? "*" : "", option.flag(),
                  option.type == OptionType::Switch ? "" : "=", escaped(option.help, "[]:\\"));
  if (const std::string values = valuesOf(option); !values.empty()) {
    spec += fmt::format(":{}:({})", option.name, values);
  } else if (option.type != OptionType::Switch) {
    const bool isFile = option.valueName == "FILE" || option.valueName == "PATH";
    spec += fmt::format(":{}:{}", option.name, isFile ? "_files" : " ");
  }
  return shellQuoted(spec);
}

std::string zshArgumentsOf(const Usage& usage) {
  std::string text = "_arguments";
  for (const Option* option : usage.options()) {
    text += " \\\n    " + zshSpecOf(*option);
  }
  const std::string suggestions = suggestionsOf(usage);
  return text + (suggestions.empty() ? " \\\n    '*:file:_files'"
                                     : fmt::format(" \\\n    '1:name:({})'", suggestions));
}

}  // namespace

std::string bashCompletionOf(const Program& program) {
  std::string cases;
  std::string names;
  for (const Usage& command : program.commands) {
    cases += bashCaseOf("[2-9]*:" + command.name + " | 1?*:" + command.name, command);
    names += (names.empty() ? "" : " ") + command.name;
  }
  Usage first = program.usage;
  if (!names.empty()) {
    first.operands = {{.suggestions = {names}}};
  }
  return fmt::format(R"sh(# bash completion for {0}

{1}() {{
  local current=$2 previous=$3 flags='' operands='' values=''
  case $COMP_CWORD:${{COMP_WORDS[1]}} in
{2}  esac
  if [[ -z $values && $current == -* ]]; then
    values=$flags
  elif [[ -z $values && $previous != -o ]]; then
    values=$operands
  fi
  # With nothing to offer, bash completes the names of files.
  mapfile -t COMPREPLY < <(compgen -W "$values" -- "$current")
}}

complete -o default -F {1} {0}
)sh",
                     program.usage.name, functionNameOf(program), cases + bashCaseOf("*", first));
}

std::string zshCompletionOf(const Program& program) {
  const std::string head = fmt::format("#compdef {}\n\n", program.usage.name);
  if (program.commands.empty()) {
    return head + zshArgumentsOf(program.usage) + "\n";
  }
  std::string commands;
  std::string cases;
  for (const Usage& command : program.commands) {
    commands += fmt::format("  {}\n", shellQuoted(command.name + ":" + command.summary));
    cases += fmt::format("  {}) {} ;;\n", command.name, zshArgumentsOf(command));
  }
  return head + fmt::format(R"sh(local -a names=(
{})

if ((CURRENT == 2)); then
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                            commands, cases);
}

}  // namespace batchscope::reference
