#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/check/areas.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"

namespace batchscope::cli {
namespace {

std::string rulesJson(const RuleList& rules) {
  JsonWriter json = JsonWriter::report();
  json.key("rules").beginArray();
  for (const Rule* rule : rules) {
    json.beginObject();
    json.key("rule").text(rule->id);
    json.key("severity").text(nameOf(rule->severity));
    json.key("when").text(rule->when);
    json.key("why").text(rule->why);
    json.key("advice").text(rule->advice);
    json.endObject();
  }
  json.endArray();
  return json.finish() + "\n";
}

std::string ruleHeading(const Rule& rule, const Styles& styles) {
  return fmt::format("{} {}\n{}", styles.bold(rule.id),
                     styles.of(rule.severity, nameOf(rule.severity)), wrapped(rule.when, 2));
}

int runRules(Console& console) {
  const Styles& styles = console.styles();
  const bool explainsOne = !console.operands().empty();
  const RuleList rules = explainsOne ? std::vector{&ruleNamed(console.operand(0))} : allRules();
  if (console.wantsJson()) {
    console.print(rulesJson(rules));
    return exitFine;
  }

  std::string text;
  for (const Rule* rule : rules) {
    text += ruleHeading(*rule, styles);
  }
  if (explainsOne) {
    text += wrapped(rules.front()->why, 2) +
            wrapped(fmt::format("{} {}", styles.dim("Try:"), rules.front()->advice), 2);
  } else {
    text += fmt::format("\n{} rules RULE says why one matters, and what to try.\n", programName);
  }
  console.print(text);
  return exitFine;
}

}  // namespace

Command rulesCommand() {
  std::vector<std::string> ids;
  for (const Rule* rule : allRules()) {
    ids.emplace_back(rule->id);
  }
  return {
      {.name = "rules",
       .summary = "List the rules, or explain one",
       .example = "batchscope-cli rules packing.label-leak",
       .operands = {{.name = "RULE", .help = "A rule's id", .required = false, .suggestions = ids}},
       .groups = {generalOptions()}},
      runRules};
}

}  // namespace batchscope::cli
