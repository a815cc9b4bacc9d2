#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/positions/compute.h"
#include "engine/positions/declarations.h"
#include "engine/report/findings_text.h"

namespace batchscope::cli {
namespace {

using positions::ComputedPositions;

std::string segmentTable(const ComputedPositions& result, const Styles& styles) {
  constexpr size_t mostRows = 40;
  const positions::Prompt& prompt = result.prompt;
  TextTable table("rrlrrlll");
  table.add({styles.dim("row"), styles.dim("sequence"), styles.dim("kind"), styles.dim("begin"),
             styles.dim("tokens"), styles.dim("grid"), styles.dim("first (t, h, w)"),
             styles.dim("last")});
  for (size_t index = 0; index < std::min(prompt.segments.size(), mostRows); ++index) {
    const positions::Segment& segment = prompt.segments[index];
    const positions::SegmentLayout& layout = result.walk.layouts[index];
    const int64_t slot = prompt.slots[segment.tokens.begin];
    table.add({std::to_string(slot / prompt.width), std::to_string(segment.sequence),
               std::string(nameOf(segment.kind)), std::to_string(slot % prompt.width),
               grouped(segment.tokens.size()),
               segment.gridIndex ? positions::gridText(segment.grid) : "",
               positionText(layout.positionOf(0)),
               positionText(layout.positionOf(segment.tokens.size() - 1))});
  }
  return table.text() + moreText(std::ssize(prompt.segments) - int64_t{mostRows});
}

std::string positionsText(Console& console, const std::string& source,
                          const ComputedPositions& result) {
  const Styles& styles = console.styles();
  const positions::Prompt& prompt = result.prompt;
  const positions::Variant& variant = *result.walk.variant;
  const std::string text =
      fmt::format("{}: model {}{}, variant {}\n{} · {} · {}\n\n", styles.bold(printable(source)),
                  prompt.model.name, prompt.model.isGuessed ? " (guessed)" : "", variant.name,
                  counted(std::ssize(prompt.sequences), "sequence"),
                  counted(prompt.tokenCount(), "token"), tallyText(result.findings));
  if (!result.isSound()) {
    return text + findingsText(result.findings, styles);
  }

  std::vector<std::string> deltas;
  for (const double delta : result.walk.deltas(prompt)) {
    deltas.push_back(fmt::format("{}", delta));
  }
  TextTable facts("ll");
  facts.add({styles.dim("variant"), std::string(variant.releases)});
  facts.add({styles.dim("same as"), listed(namesOf(result.sameAs))});
  facts.add({styles.dim("deltas"), listed(deltas)});
  facts.add({styles.dim("frequencies"), prompt.model.frequencyAxes()});
  facts.add({styles.dim("device"), console.deviceDescription()});
  return text + segmentTable(result, styles) + "\n" + facts.text() + "\n" +
         findingsText(result.findings, styles);
}

int runPositions(Console& console) {
  const Dump dump = console.readDump(console.operand(0));
  const bool writes = console.wantsTensors();
  const ComputedPositions result = console.runOnBatch(
      dump, "positions", [writes](const Context& context, const intake::Batch& batch) {
        return computePositions(context, batch,
                                writes ? positions::Output::Tensors : positions::Output::Summary);
      });

  const std::string written = writes && result.isSound() ? console.writeOutput(result.tensors) : "";
  const std::string text =
      console.wantsJson() ? result.toJson() : positionsText(console, dump.source, result) + written;
  console.printTrimmed(text);
  return result.isSound() ? exitFine : exitFound;
}

}  // namespace

Command positionsCommand() {
  return {
      {.name = "positions",
       .summary = "Compute the M-RoPE position ids of a batch with images or videos",
       .example = "batchscope-cli positions batch.pt --model qwen2.5-vl --variant vllm -o ids.npz",
       .operands = {{"INPUT", "A dump with input_ids and grids, or - for standard input"}},
       .groups = {{"Positions", positions::positionOptions()},
                  batchInputOptions(),
                  {"Output", {&options::output, &positions::textRowOption}},
                  generalOptions()}},
      runPositions};
}

}  // namespace batchscope::cli
