#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/tensors/conversion.h"
#include "engine/tensors/listing.h"

namespace batchscope::cli {
namespace {

int runConvert(Console& console) {
  if (!console.settings().has(options::output)) {
    fail("Say where to write the tensors, as in -o out.npz.");
  }
  const Dump dump = console.readDump(console.operand(0));
  const tensors::Conversion conversion = tensors::convertToTensors(dump, console.settings());
  const std::string written = console.writeOutput(conversion.tensors);
  if (conversion.texts > 0) {
    console.note(fmt::format("Not written: {}.", counted(conversion.texts, "text")));
  }
  if (conversion.unreadable > 0) {
    console.note(fmt::format("Not written: {} that cannot be read; info says why.",
                             counted(conversion.unreadable, "item")));
  }
  console.print(console.wantsJson() ? tensors::listingJson(dump) + "\n" : written);
  return exitFine;
}

}  // namespace

Command convertCommand() {
  return {
      {.name = "convert",
       .summary = "Write the tensors and numbers of a dump as npz or safetensors",
       .example = "batchscope-cli convert batch.pt -o batch.npz",
       .operands = {{"INPUT", "A dump, or - for standard input"}},
       .groups = {{"Output", {&options::output}}, {"Input", options::reading()}, generalOptions()}},
      runConvert};
}

}  // namespace batchscope::cli
