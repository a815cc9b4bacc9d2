#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/tensors/diff.h"

namespace batchscope::cli {
namespace {

std::string verdictText(const tensors::TensorDiff& diff) {
  if (diff.status != tensors::DiffStatus::Values) {
    return diff.text();
  }
  return fmt::format("{}; first at {}: {} and {}", diff.text(),
                     shapeText(indexOfFlat(diff.differences.first, diff.a.shape())),
                     elementText(diff.firstA, diff.a.dtype()),
                     elementText(diff.firstB, diff.b.dtype()));
}

std::string diffText(const tensors::DumpDiff& diff, const Dump& a, const Dump& b,
                     const Styles& styles) {
  TextTable table("ll");
  for (const tensors::TensorDiff& tensor : diff.tensors) {
    if (tensor.status != tensors::DiffStatus::Equal) {
      table.add({printable(tensor.name), verdictText(tensor)});
    }
  }
  for (const auto& [names, verdict] :
       {std::pair{&diff.onlyInA, "only in A"},
        {&diff.onlyInB, "only in B"},
        {&diff.attributes, "the attribute differs"},
        {&diff.notCompared, "not compared, since it cannot be read"}}) {
    for (const std::string& name : *names) {
      table.add({printable(name), verdict});
    }
  }
  return fmt::format(
      "A: {}\nB: {}\n{}\n{}", printable(a.source), printable(b.source),
      diff.equal() ? styles.good(diff.headline()) : styles.of(Severity::Warning, diff.headline()),
      diff.equal() ? "" : "\n" + table.text());
}

int runDiff(Console& console) {
  const Dump a = console.readDump(console.operand(0));
  const Dump b = console.readDump(console.operand(1));
  const tensors::DumpDiff diff = console.run([&](const Context& context) {
    return tensors::diffDumps(context, a, b, console.settings());
  });
  console.print(console.wantsJson() ? diff.toJson() + "\n"
                                    : diffText(diff, a, b, console.styles()));
  return diff.equal() ? exitFine : exitFound;
}

}  // namespace

Command diffCommand() {
  return {{.name = "diff",
           .summary = "Compare two dumps, tensor by tensor; exit 1 if they differ",
           .example = "batchscope-cli diff before.pt after.pt --rtol 1e-3",
           .operands = {{"A", "A dump"}, {"B", "The dump to compare it with"}},
           .groups = {{"Comparing", tensors::diffOptions()},
                      {"Input", options::reading()},
                      generalOptions()}},
          runDiff};
}

}  // namespace batchscope::cli
