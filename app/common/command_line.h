#pragma once

// Turns declared options into flags, for the CLI and the window alike.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/settings.h"

namespace batchscope {

inline constexpr int exitFine = 0;
inline constexpr int exitFound = 1;  ///< an error-level finding, or a difference
inline constexpr int exitBadInput = 2;

struct Operand {
  std::string name;
  std::string help;
  bool required = true;
  bool repeated = false;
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
};

struct Invocation {
  size_t command = 0;
  std::vector<std::string> operands;
  /// The flags, completed from the settings file and then from the environment.
  Settings settings;
};

/// Nothing if --help or --version was answered. Throws Error for bad usage. If there are
/// `commands`, exactly one must be named.
std::optional<Invocation> parseCommandLine(std::span<char*> arguments, const Usage& program,
                                           const std::vector<Usage>& commands = {});

/// Prints "program: message" on stderr, with nothing in it that a terminal would obey.
void complain(std::string_view program, std::string_view message);

}  // namespace batchscope
