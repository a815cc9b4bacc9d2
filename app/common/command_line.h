#pragma once

// Turns declared options into flags, for the CLI and the window alike.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/settings.h"

namespace batchscope {

inline constexpr std::string_view programSummary =
    "Shows what a model is really fed, and what is wrong with it.";

struct Operand {
  std::string name;
  std::string help;
  bool required = true;
  bool repeated = false;
  /// A shell offers these as completions, if the operand is not a file.
  std::vector<std::string> suggestions;
};

struct OptionGroup {
  std::string title;
  OptionList options;
};

/// How a program or one of its commands is called.
struct Usage {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Operand> operands;
  std::vector<OptionGroup> groups;

  /// Returns the options of all groups.
  OptionList options() const;
};

/// Returns the placeholder for an option's value, such as "FILE" or "auto|cpu". It is empty for a
/// switch.
std::string valueNameOf(const Option& option);
/// Returns an option's help text, with its choices and its default.
std::string fullHelpOf(const Option& option);

/// Completes the flags from the settings file, and then from the environment.
void addWeakerSources(Settings& settings);

struct Invocation {
  size_t command = 0;
  std::vector<std::string> operands;
  /// These are the flags, completed from the settings file and then from the environment.
  Settings settings;
};

/// Parses the arguments, and returns nothing if --help or --version was answered. Throws Error for
/// bad usage. If there are `commands`, exactly one must be named.
std::optional<Invocation> parseCommandLine(std::span<char*> arguments, const Usage& program,
                                           const std::vector<Usage>& commands = {});

}  // namespace batchscope
