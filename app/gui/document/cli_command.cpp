#include "app/gui/document/cli_command.h"

#include <filesystem>

#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/samples/samples.h"

namespace batchscope::gui {
namespace {

/// Returns a path as one word of a shell. It is made absolute, since the line may be pasted in any
/// folder. A model's name, or `-`, is no path and stays as it is.
std::string wordOfPath(const std::string& path) {
  std::error_code ignored;
  return shellQuoted(path != "-" && std::filesystem::exists(path, ignored)
                         ? std::filesystem::absolute(path, ignored).lexically_normal().string()
                         : path);
}

std::string wordsOfFlag(const Option& option, const std::vector<std::string>& values) {
  const bool namesFile = option.valueName == "FILE" || option.valueName == "PATH";
  std::string words;
  for (const std::string& value : values) {
    if (option.type == OptionType::Switch) {
      words += value == "true" ? " " + option.flag() : "";
    } else {
      const bool looksLikeFlag = value.size() > 1 && value.starts_with('-');
      words += fmt::format(" {}{}{}", option.flag(), looksLikeFlag ? '=' : ' ',
                           namesFile ? wordOfPath(value) : shellQuoted(value));
    }
  }
  return words;
}

/// Returns only the flags that the command takes, so that it cannot refuse a setting that another
/// workspace has left.
std::string flagsOfCommand(const Document& document, const CliCommand& command) {
  Settings settings = document.settingsOnScreen();
  for (const Option* option : command.without) {
    settings.unset(*option);
  }
  for (const Option* option : {&options::settings, &options::output, &options::json}) {
    settings.unset(*option);
  }
  const auto usage = std::ranges::find(cli::allCommands(), command.name,
                                       [](const cli::Command& each) { return each.usage.name; });
  std::string flags = command.words.empty() ? "" : " " + command.words;
  for (const Option* option : usage->usage.options()) {
    flags += wordsOfFlag(
        *option, (command.settings.has(*option) ? command.settings : settings).texts(*option));
  }
  return flags;
}

/// Turns inputs into operands, and collects the commands that must run first to make those inputs.
class LineStart {
 public:
  const std::string& text() const { return text_; }

  std::string operandFor(const session::Locator& locator) {
    if (locator.layout) {
      fail("The command line takes no typed layout. Export the tensors instead.");
    }
    if (locator.text) {
      pipe(*locator.text);
      return "-";
    }
    if (!locator.isSample) {
      return wordOfPath(locator.name);
    }
    const bool isFolder = samples::named(locator.name).makeFiles != nullptr;
    std::string path = locator.name + (isFolder ? "-sample" : ".safetensors");
    text_.insert(0, fmt::format("[ -e {2} ] || {0} sample {1} -o {2} >&2; ", cli::programName,
                                locator.name, path));
    return path;
  }

  /// Adds a command that joins the shards into a temporary file, and returns the operand that names
  /// it.
  std::string join(const std::string& shards, const std::string& flags) {
    text_ +=
        fmt::format(R"sh(whole=$(mktemp --suffix=.safetensors); {} join {}{} -o "$whole" >&2; )sh",
                    cli::programName, shards, flags);
    return R"("$whole")";
  }

  void pipe(const std::string& input) {
    text_ += fmt::format("printf %s {} | ", shellQuoted(input));
  }

 private:
  std::string text_;
};

std::string firstOperand(const Document& document, const CliCommand& command, LineStart& start) {
  if (document.tree() && command.name != "trtllm") {
    fail("This is a part of the tree. Copy the command in the TensorRT-LLM workspace.");
  }
  if (document.run() && command.name == "audit" && document.run()->isReport) {
    fail("A report is what the command line wrote. Open one of its dumps, and copy that command.");
  }
  if (document.input().dataset && command.name != "check" && command.name != "plan") {
    fail("This is a row of the dataset. Copy the command in the Dataset workspace.");
  }
  const Joining* joining = document.dump() ? document.dump()->joining.get() : nullptr;
  if ((!document.run() && joining == nullptr) || command.name == "audit") {
    return start.operandFor(document.locator());
  }
  const std::string sample =
      document.locator().isSample ? start.operandFor(document.locator()) : "";
  const auto wordOf = [&](const std::string& file) {
    return sample.empty() ? wordOfPath(file) : sample + file.substr(document.run()->path.size());
  };
  if (joining == nullptr) {
    return wordOf(document.dump()->source);
  }
  std::string shards;
  for (const Joining::Part& part : joining->parts) {
    shards += (shards.empty() ? "" : " ") + wordOf(part.file);
  }
  return command.name == "check" ? shards
                                 : start.join(shards, flagsOfCommand(document, {.name = "join"}));
}

}  // namespace

std::string commandLineOf(const Document& document, const CliCommand& command) {
  LineStart start;
  std::string operands = firstOperand(document, command, start);
  if (command.name == "diff") {
    operands += " " + start.operandFor(document.otherLocator());
  }
  if (!command.standardInput.empty()) {
    start.pipe(command.standardInput);
  }
  return fmt::format("{}{} {} {}{}", start.text(), cli::programName, command.name, operands,
                     flagsOfCommand(document, command));
}

}  // namespace batchscope::gui
