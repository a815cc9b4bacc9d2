#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/bev/compute.h"
#include "engine/bev/wording.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/report/findings_text.h"

namespace batchscope::cli {
namespace {

std::string contributorTable(const bev::Computed& result, int64_t cell, const Styles& styles) {
  constexpr size_t mostRows = 40;
  const bev::Sizes& sizes = result.summary.sizes;
  const std::string title =
      fmt::format("{} ({}) has {}\n", styles.bold(fmt::format("Cell {}", cell)),
                  cellText(sizes.grid, cell), counted(std::ssize(result.contributors), "point"));
  if (result.contributors.empty()) {
    return title + "\n";
  }
  TextTable table("rrrrrr");
  table.add({styles.dim("point"), styles.dim("camera"), styles.dim("bin"), styles.dim("row"),
             styles.dim("col"), styles.dim("weight")});
  for (size_t row = 0; row < std::min(result.contributors.size(), mostRows); ++row) {
    const auto& [point, source, pixel, weight] = result.contributors[row];
    table.add({std::to_string(point), std::to_string(source.image % sizes.frustum.cameras),
               std::to_string(source.bin), std::to_string(source.row),
               std::to_string(source.column), weight ? fmt::format("{:.6f}", *weight) : "-"});
  }
  const int64_t hidden = std::ssize(result.contributors) - int64_t{mostRows};
  return title + table.text() + moreText(hidden) + "\n";
}

std::string pointsOfCameras(const bev::PoolingSummary& summary) {
  const bev::Frustum& frustum = summary.sizes.frustum;
  std::vector<int64_t> totals(frustum.cameras);
  for (int64_t image = 0; image < frustum.images(); ++image) {
    totals[image % frustum.cameras] += summary.pointsOfImages[image];
  }
  std::vector<std::string> texts;
  std::ranges::transform(totals, std::back_inserter(texts), grouped);
  return fmt::format("{}", fmt::join(texts, " · "));
}

std::string poolingText(Console& console, const std::string& source, const bev::Computed& result) {
  const Styles& styles = console.styles();
  const std::string title =
      fmt::format("{}: {}\n\n", styles.bold(printable(source)), result.summary.headline());
  if (!result.isSound()) {
    return title + findingsText(result.findings, styles);
  }
  TextTable facts("ll");
  for (const Fact& fact : result.summary.facts()) {
    facts.add({styles.dim(fact.label), fact.value});
  }
  facts.add({styles.dim("by camera"), pointsOfCameras(result.summary)});
  if (result.largestHalfError) {
    facts.add({styles.dim("fp16 error"), fmt::format("{:.4g} at most", *result.largestHalfError)});
  }
  facts.add({styles.dim("device"), console.deviceDescription()});
  return title + facts.text() + "\n" +
         (result.cell ? contributorTable(result, *result.cell, styles) : "");
}

int runBev(Console& console) {
  const Dump dump = console.readDump(console.operand(0));
  const bool writes = console.wantsTensors();
  // Pooling has no use for a tokenizer that a settings file may name.
  const session::Session session = console.session().withTokenizer(nullptr);
  const bev::Computed result = console.run([&](const Context& context) {
    return aboutFile(dump.source, [&] {
      return computePooling(context, session.chosenBatch(context, dump, "bev"),
                            writes ? bev::Output::Tensors : bev::Output::Summary);
    });
  });

  const std::string written = writes && result.isSound() ? console.writeOutput(result.tensors) : "";
  const std::string text =
      console.wantsJson() ? result.toJson() : poolingText(console, dump.source, result) + written;
  console.printTrimmed(text);
  return result.isSound() ? exitFine : exitFound;
}

}  // namespace

Command bevCommand() {
  OptionList input{&options::map, &options::batch};
  std::ranges::copy(options::reading(), std::back_inserter(input));
  OptionList output{&options::output};
  std::ranges::copy(bev::resultOptions(), std::back_inserter(output));
  return {{.name = "bev",
           .summary = "Pool camera features into a bird's-eye-view grid, forward and backward",
           .example = "batchscope-cli bev call.pt --xbound -51.2,51.2,0.8 -o pooled.npz",
           .operands = {{"INPUT", "A dump with ranks or calibration, or - for standard input"}},
           .groups = {{"BEV", bev::inputOptions()},
                      {"Input", input},
                      {"Output", output},
                      generalOptions()}},
          runBev};
}

}  // namespace batchscope::cli
