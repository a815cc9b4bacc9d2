#pragma once

#include <string>

#include "app/gui/document/document.h"

namespace batchscope::gui {

/// The call of batchscope-cli that gives what a workspace shows. The input and the user's settings
/// are not part of it, since the document supplies them.
struct CliCommand {
  std::string name;
  Settings settings;   ///< These win over the document's settings.
  OptionList without;  ///< These settings of the document are left out.
  std::string words;   ///< These are further flags, as they would be typed.
  std::string standardInput;
};

/// Returns the command as a line for bash or zsh. If the input is a sample, the line writes it to a
/// file first. Throws Error for an input that the command line cannot take.
std::string commandLineOf(const Document& document, const CliCommand& command);

}  // namespace batchscope::gui
