#pragma once

#include <string>

#include "app/gui/document/document.h"

namespace batchscope::gui {

/// The call of batchscope-cli that gives what a workspace shows, less what the document knows.
struct CliCommand {
  std::string name;
  Settings settings;   ///< they win over the document's
  OptionList without;  ///< of the document's settings, those to leave out
  std::string words;   ///< more flags, as they would be typed
  std::string standardInput;
};

/// A line for bash or zsh. If the input is a sample, the line writes it to a file first. Throws
/// Error for an input that the command line cannot take.
std::string commandLineOf(const Document& document, const CliCommand& command);

}  // namespace batchscope::gui
