#include <fmt/format.h>

#include "engine/core/text.h"
#include "packaging/reference/reference.h"

namespace batchscope::reference {
namespace {

constexpr std::string_view sharedSections = R"(.SH EXIT STATUS
.TP
.B 0
Fine; there may be warnings.
.TP
.B 1
An error-level finding, or a difference.
.TP
.B 2
Bad usage or bad input. One line on standard error names the cause.
.SH ENVIRONMENT
.TP
.B BATCHSCOPE_DEVICE
The device, where neither a flag nor a settings file names one.
.TP
.B NO_COLOR
If it is set, text is not coloured.
.SH SEE ALSO
.BR batchscope (1),
.BR batchscope\-cli (1),
and the manual in
.IR share/doc/batchscope .
)";

/// One line of text, which may start with anything.
std::string roffLine(std::string_view text) {
  return "\\&" + escaped(text, "-\\") + "\n";
}

std::string roffItem(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}", escaped(term, "-"), roffLine(meaning));
}

std::string roffExample(std::string_view example) {
  std::string text = ".SH EXAMPLE\n";
  for (const std::string_view line : splitAtAny(example, "\n")) {
    text += roffLine(trimmed(line)) + ".br\n";
  }
  return text;
}

/// `call` is what is typed, and `listing` goes before the options.
std::string manPage(const std::string& title, const std::string& call, const Usage& usage,
                    const std::string& listing) {
  std::string synopsis = listing.empty() ? "" : " COMMAND";
  std::string operands;
  for (const Operand& operand : usage.operands) {
    synopsis += " " + operandText(operand);
    operands += roffItem(operand.name, operand.help);
  }
  std::string page = fmt::format(
      ".TH {0} 1 \"\" Batchscope \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {1}\n"
      ".SH SYNOPSIS\n\\fB{2}\\fR{3} [flags]\n{4}{5}",
      escaped(title, "-"), escaped(usage.summary, "-"), escaped(call, "-"), synopsis,
      operands.empty() ? "" : ".SH ARGUMENTS\n" + operands, listing);
  page += usage.groups.empty() ? "" : ".SH OPTIONS\n";
  for (const OptionGroup& group : usage.groups) {
    page += ".SS\n" + roffLine(group.title);
    for (const Option* option : group.options) {
      page += roffItem(flagText(*option), fullHelpOf(*option));
    }
  }
  return page + roffExample(usage.example) + std::string(sharedSections);
}

}  // namespace

std::string manPageOf(const Program& program) {
  const std::string& name = program.usage.name;
  std::string listing = program.commands.empty() ? "" : ".SH COMMANDS\n";
  for (const Usage& command : program.commands) {
    listing += roffItem(command.name,
                        fmt::format("{}. See {}-{}(1).", command.summary, name, command.name));
  }
  return manPage(name, name, program.usage, listing);
}

std::string manPageOf(const Program& program, const Usage& command) {
  const std::string& name = program.usage.name;
  return manPage(name + "-" + command.name, name + " " + command.name, command, {});
}

}  // namespace batchscope::reference
