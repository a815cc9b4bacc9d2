#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/trtllm_text.h"
#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/report/findings_text.h"
#include "engine/trtllm/engine_input.h"
#include "engine/trtllm/report.h"
#include "engine/trtllm/trtllm.h"

namespace batchscope::cli {
namespace {

int conclude(Console& console, const std::string& text, const std::vector<Finding>& findings) {
  console.printTrimmed(text);
  return anyFails(findings, console.settings()) ? exitFound : exitFine;
}

std::string verdictsText(Console& console, const Verdicts& verdicts) {
  return abridgedFindings(verdicts.findings, console.styles()) +
         uncheckedText(verdicts.unchecked, console.styles());
}

std::string titleOf(Console& console, const trtllm::ResourceTree& tree, const Verdicts& verdicts,
                    const Coverage& coverage) {
  const Styles& styles = console.styles();
  return fmt::format("{}: {}\n", styles.bold(printable(tree.source())),
                     verdictOf(verdicts.findings, coverage, styles));
}

int runScan(Console& console, const session::OpenInput& input) {
  const trtllm::ResourceTree& tree = *input.tree;
  const Settings& settings = console.settings();
  if (settings.has(options::output)) {
    fail("-o writes the input of one engine. Say which, with a spec flag such as --base.");
  }
  for (const Option* option : {&trtllm::resultsOption, &options::tokenizer}) {
    if (settings.has(*option)) {
      console.note(
          fmt::format("{} is not used without a spec flag, such as --base.", option->flag()));
    }
  }
  const trtllm::Scan scan = trtllm::scanOf(
      console.run([&](const Context& context) { return console.session().check(context, input); }));
  return conclude(console,
                  console.wantsJson()
                      ? scan.toJson()
                      : titleOf(console, tree, scan.verdicts, scan.inventory.coverage()) +
                            scanText(tree, scan, console.styles()) +
                            verdictsText(console, scan.verdicts),
                  scan.verdicts.findings);
}

std::string writeEngineInput(Console& console, const trtllm::ResourceTree& tree,
                             const trtllm::Resolution& resolution) {
  requireOtherFile(console.settings().text(options::output), tree, resolution);
  return console.writeOutput(
      console.run([&](const Context& context) { return engineTensorsOf(context, resolution); }));
}

int runResolve(Console& console, const trtllm::ResourceTree& tree, const trtllm::ModelSpec& spec) {
  const Settings& settings = console.settings();
  const Settings fallbacks = console.session().modelSettings(console.progress());
  trtllm::Resolution resolution = console.run([&](const Context& context) {
    return resolveSpec(context, tree, spec, settings, fallbacks);
  });
  const Verdicts shown{withoutIgnored(resolution.verdicts.findings, settings),
                       resolution.verdicts.unchecked};
  const std::string written =
      settings.has(options::output) ? writeEngineInput(console, tree, resolution) : "";

  const tokenizer::Tokenizer* tokenizer =
      console.tokenizer() ? &console.tokenizer()->tokenizer : nullptr;
  if (console.wantsJson()) {
    resolution.verdicts = shown;
    return conclude(console, jsonOf(resolution, tokenizer), shown.findings);
  }
  return conclude(console,
                  titleOf(console, tree, shown, {{"the files of this spec"}}) +
                      resolutionText(resolution, console.styles(), tokenizer) +
                      verdictsText(console, shown) + written,
                  shown.findings);
}

int runTrtllm(Console& console) {
  const trtllm::ModelSpec spec = trtllm::specOf(console.settings());
  const trtllm::SharedTree tree =
      trtllm::openTree(console.operands().empty() ? trtllm::defaultRoot() : console.operand(0));
  return trtllm::hasSpecFlag(console.settings()) ? runResolve(console, *tree, spec)
                                                 : runScan(console, session::OpenInput::of(tree));
}

}  // namespace

Command trtllmCommand() {
  return {{.name = "trtllm",
           .summary = "Resolve a model spec in TensorRT-LLM's test resources, or scan them all",
           .example = "batchscope-cli trtllm path/to/TensorRT-LLM --base --beam 2",
           .operands = {{.name = "ROOT",
                         .help = "The checkout or its resources folder; else LLM_ROOT, else here",
                         .required = false}},
           .groups = {{"Model spec (with none of these, the whole tree is scanned)",
                       trtllm::specOptions()},
                      {"Files and ids", trtllm::overridingOptions()},
                      {"Input", {&options::tokenizer, &options::maxBytes}},
                      {"Findings", {&options::ignore, &options::failOn}},
                      {"Output", {&options::output}},
                      generalOptions()}},
          runTrtllm};
}

}  // namespace batchscope::cli
