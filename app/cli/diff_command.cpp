#include <fmt/core.h>

#include "app/cli/profiling_input.h"
#include "engine/core/text.h"
#include "engine/profiling/loading/table_file.h"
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

/// Returns whether a path holds profiling tables. Its name is not enough to tell, since a CSV file
/// without a header may as well hold a tensor.
bool holdsTables(Console& console, const std::string& path) {
  if (session::kindOf(path, console.settings()) != session::InputKind::Profile) {
    return false;
  }
  return profiling::isFolder(path) || profiling::startsAsKnownTable(path, console.settings()) ||
         (path != "-" && console.session().open({path}, console.progress()).profile);
}

int runDiff(Console& console) {
  if (holdsTables(console, console.operand(0)) || holdsTables(console, console.operand(1))) {
    return runDiffOfTables(console);
  }
  const Dump a = console.readDump(console.operand(0));
  const Dump b = console.readDump(console.operand(1));
  if (console.settings().isFrom(profiling::maxRatioOption, Source::Flag)) {
    fail("--max-ratio is for profiling tables, and {} and {} are dumps. Use --rtol or --atol.",
         a.source, b.source);
  }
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
           .summary = "Compare two dumps tensor by tensor, or profiling tables shape by shape",
           .example = "batchscope-cli diff before.pt after.pt --rtol 1e-3",
           .operands = {{"A", "A dump, or the old tables"},
                        {"B", "The dump or the new tables to compare with it"}},
           .groups = {{"Dumps", tensors::diffOptions()},
                      {"Profiling tables",
                       unionOf({&profiling::maxRatioOption}, profiling::tableOptions())},
                      {"Input", options::reading()},
                      generalOptions()}},
          runDiff};
}

}  // namespace batchscope::cli
