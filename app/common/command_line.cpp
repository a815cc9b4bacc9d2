#include "app/common/command_line.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/core/version.h"
#include "engine/formats/text/settings_file.h"

namespace batchscope {
namespace {

constexpr size_t helpColumn = 34;
constexpr size_t helpWidth = 100;

std::string wrappedHelp(const Option& option) {
  const std::string help = fullHelpOf(option);
  std::string wrapped;
  size_t column = helpColumn;
  for (const std::string_view word : splitAtAny(help, " ")) {
    if (!wrapped.empty()) {
      const bool fits = column + 1 + word.size() <= helpWidth;
      wrapped += fits ? ' ' : '\n';
      column = fits ? column + 1 : helpColumn;
    }
    wrapped += word;
    column += word.size();
  }
  return wrapped;
}

void declareFlag(CLI::App& app, const Option& option, const std::string& group) {
  std::string names = option.flag();
  if (option.shortName != 0) {
    names = fmt::format("-{},{}", option.shortName, names);
  }
  if (option.type == OptionType::Switch) {
    app.add_flag(names)->description(wrappedHelp(option))->group(group);
    return;
  }
  // Each use takes one value, or a repeatable flag would swallow the input after it.
  app.add_option(names)
      ->description(wrappedHelp(option))
      ->option_text(valueNameOf(option))
      ->expected(1)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(group);
}

void declareUsage(CLI::App& app, const Usage& usage) {
  app.footer("Example:\n  " + usage.example);
  for (const Operand& operand : usage.operands) {
    CLI::Option* declared = app.add_option(operand.name)->description(operand.help);
    declared->required(operand.required)->option_text(" ");
    if (operand.repeated) {
      declared->expected(1, -1)->allow_extra_args();
    }
  }
  for (const OptionGroup& group : usage.groups) {
    for (const Option* option : group.options) {
      declareFlag(app, *option, group.title);
    }
  }
}

Settings flagsOf(const CLI::App& app, const Usage& usage) {
  Settings settings;
  for (const Option* option : usage.options()) {
    const std::vector<std::string>& values = app.get_option(option->flag())->results();
    if (!values.empty()) {
      settings.set(*option, option->isList() ? values : std::vector{values.back()});
    }
  }
  return settings;
}

Invocation invocationOf(const CLI::App& app, const Usage& usage, size_t command) {
  Invocation invocation{.command = command, .settings = flagsOf(app, usage)};
  for (const Operand& operand : usage.operands) {
    std::ranges::copy(app.get_option(operand.name)->results(),
                      std::back_inserter(invocation.operands));
  }
  addWeakerSources(invocation.settings);
  return invocation;
}

[[noreturn]] void failWithoutCommand(std::span<char*> arguments, const Usage& program,
                                     const std::vector<Usage>& commands) {
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Usage& command : commands) {
    names.push_back(command.name);
  }
  fail("{}. The commands are: {}. See {} --help.",
       arguments.size() > 1 ? fmt::format("{} is not a command", arguments[1]) : "Name a command",
       listed(names, names.size()), program.name);
}

}  // namespace

void addWeakerSources(Settings& settings) {
  if (settings.has(options::settings)) {
    settings.fillFrom(
        formats::readSettingsFile(settings.text(options::settings), storableOptions()));
  }
  const std::string device(environmentValue("BATCHSCOPE_DEVICE"));
  if (!device.empty() && !settings.has(options::device)) {
    aboutFile("BATCHSCOPE_DEVICE",
              [&] { settings.setText(options::device, device, Source::Environment); });
  }
}

OptionList Usage::options() const {
  OptionList all;
  for (const OptionGroup& group : groups) {
    all.insert(all.end(), group.options.begin(), group.options.end());
  }
  return all;
}

std::string valueNameOf(const Option& option) {
  if (option.type == OptionType::Switch) {
    return {};
  }
  if (option.type == OptionType::Choice && option.valueName.empty()) {
    return fmt::format("{}", fmt::join(option.allChoices(), "|"));
  }
  return option.valueName.empty() ? "N" : std::string(option.valueName);
}

std::string fullHelpOf(const Option& option) {
  std::string help(option.help);
  if (!option.allChoices().empty() && !option.valueName.empty()) {
    help += fmt::format(": {}", fmt::join(option.allChoices(), ", "));
  }
  if (option.isList()) {
    help += " (repeatable)";
  } else if (!option.defaultValue.empty()) {
    help += fmt::format(" (default: {})", option.defaultValue);
  }
  return help;
}

std::optional<Invocation> parseCommandLine(std::span<char*> arguments, const Usage& program,
                                           const std::vector<Usage>& commands) {
  CLI::App app(program.summary, program.name);
  app.get_formatter()->column_width(helpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_version_flag("--version", fmt::format("{} {}", program.name, versionText()));
  declareUsage(app, program);
  for (const Usage& command : commands) {
    declareUsage(*app.add_subcommand(command.name, command.summary)->group("Commands"), command);
  }
  app.require_subcommand(commands.empty() ? 0 : 1);

  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (!commands.empty() && chosen.empty()) {
      failWithoutCommand(arguments, program, commands);
    }
    fail("{}. See {}{} --help.", error.what(), program.name,
         chosen.empty() ? "" : " " + chosen.front()->get_name());
  }

  for (size_t index = 0; index < commands.size(); ++index) {
    if (app.got_subcommand(commands[index].name)) {
      return invocationOf(*app.get_subcommand(commands[index].name), commands[index], index);
    }
  }
  return invocationOf(app, program, 0);
}

}  // namespace batchscope
