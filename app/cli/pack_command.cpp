#include <fmt/core.h>

#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/packing/pack.h"
#include "engine/report/findings_text.h"

namespace batchscope::cli {
namespace {

using packing::PackSummary;

/// Returns a list of numbers as text. Of a long list it shows only the first and the last few.
std::string abridged(std::span<const int64_t> numbers) {
  constexpr size_t head = 8;
  constexpr size_t tail = 2;
  std::string text;
  for (size_t index = 0; index < numbers.size(); ++index) {
    if (index == head && numbers.size() > head + tail + 1) {
      text += "... ";
      index = numbers.size() - tail;
    }
    text += fmt::format("{} ", numbers[index]);
  }
  return text;
}

std::string layoutComparison(const PackSummary& summary, const Styles& styles) {
  TextTable table("lrrr");
  table.add({"", styles.dim("slots"), styles.dim("padding"), styles.dim("supervised pairs")});
  const auto addLayout = [&](std::string name, bool chosen, int64_t slots, int64_t pairs) {
    table.add({chosen ? styles.bold(name) : std::move(name), grouped(slots),
               percentage(slots - summary.tokens, slots), grouped(pairs)});
  };
  addLayout("THD", summary.isThd(), summary.thdSlots, summary.thdPairs);
  addLayout("BSHD", !summary.isThd(), summary.bshdSlots, summary.bshdPairs);
  return table.text();
}

std::string settingsInUse(const Settings& settings) {
  OptionList used = packing::packOptions();
  for (const Option* option : packing::inapplicableOptions(settings)) {
    std::erase(used, option);
  }
  return settingsText(settings, used);
}

std::string packReport(Console& console, const std::string& title, const Settings& settings,
                       const PackSummary& summary) {
  const Styles& styles = console.styles();
  TextTable facts("ll");
  facts.add({styles.dim("seq_lens"), abridged(summary.lengths)});
  if (summary.isThd()) {
    facts.add({styles.dim("cu_seqlens"), abridged(summary.offsets)});
    facts.add({styles.dim("max_seqlen"), std::to_string(summary.maxPaddedLength)});
    facts.add({styles.dim("model keys"), "cu_seqlens, max_seqlen, position_ids, qkv_format"});
  }
  if (const std::optional<int64_t> rank = summary.geometry.cpRank) {
    facts.add({styles.dim(fmt::format("rank {}", *rank)),
               counted(summary.thdSlots / summary.geometry.cp, "slot")});
  }
  facts.add({styles.dim("settings"), settingsInUse(settings)});
  for (const std::string& note : summary.notes) {
    facts.add({styles.dim("note"), printable(note)});
  }
  facts.add({styles.dim("device"), console.deviceDescription()});

  return fmt::format("{} packed as {}\n{} · {}\n\n{}\n{}\n{}", styles.bold(printable(title)),
                     summary.isThd() ? "THD" : "BSHD", summary.headline(),
                     tallyText(summary.findings), layoutComparison(summary, styles), facts.text(),
                     findingsText(summary.findings, styles));
}

int runPack(Console& console) {
  const Dump dump = console.readDump(console.operand(0));
  const bool writes = console.wantsTensors();
  const auto [batch, packed] = console.runOnBatch(
      dump, "packing", [writes](const Context& context, const intake::Batch& chosen) {
        return std::pair(chosen,
                         writes ? packing::pack(context, chosen)
                                : packing::PackedTensors{packing::summarisePack(context, chosen)});
      });
  const std::string written = writes ? console.writeOutput(packed.tensors) : "";

  if (console.wantsJson()) {
    console.print(packed.summary.toJson() + "\n");
    return exitFine;
  }
  const std::string title =
      batch.name.empty() ? dump.source : fmt::format("{}, batch {},", dump.source, batch.name);
  const std::string report = packReport(console, title, batch.settings, packed.summary) + written;
  console.printTrimmed(report);
  return exitFine;
}

}  // namespace

Command packCommand() {
  return {{.name = "pack",
           .summary = "Unpad, splice and pack a batch, as THD or BSHD",
           .example =
               "batchscope-cli pack batch.pt --pad-id 0 --placeholder-id 100 --cp 2 -o packed.npz",
           .operands = {{"INPUT", "A dump with input_ids, or - for standard input"}},
           .groups = {{"Packing", packing::packOptions()},
                      batchInputOptions(),
                      {"Output", {&options::output}},
                      generalOptions()}},
          runPack};
}

}  // namespace batchscope::cli
