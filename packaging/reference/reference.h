#pragma once

#include <string>
#include <vector>

#include "app/common/command_line.h"

// Reference texts, made from the declarations of the commands, the options and the rules.

namespace batchscope::reference {

/// A program, with its commands if it has any.
struct Program {
  Usage usage;
  std::vector<Usage> commands;
};

std::string manPageOf(const Program& program);
std::string manPageOf(const Program& program, const Usage& command);

std::string bashCompletionOf(const Program& program);
std::string zshCompletionOf(const Program& program);

std::string rulesPage();
std::string flagsPage(const Program& cli, const Program& window);

/// "INPUT", "[RULE]" or "REPORT...".
inline std::string operandText(const Operand& operand) {
  const std::string text = operand.name + (operand.repeated ? "..." : "");
  return operand.required ? text : "[" + text + "]";
}

/// "-o, --output FILE"
inline std::string flagText(const Option& option) {
  const std::string value = valueNameOf(option);
  return (option.shortName != 0 ? std::string{'-', option.shortName, ',', ' '} : "") +
         option.flag() + (value.empty() ? "" : " " + value);
}

/// With a backslash before each of `special`.
inline std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char letter : text) {
    safe.append(special.find(letter) != std::string_view::npos ? 1 : 0, '\\').append(1, letter);
  }
  return safe;
}

}  // namespace batchscope::reference
