#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/tensors/listing.h"

namespace batchscope::cli {
namespace {

int runConvert(Console& console) {
  if (!console.settings().has(options::output)) {
    fail("Say where to write the tensors, as in -o out.npz.");
  }
  const Dump dump = console.readDump(console.operand(0));
  const std::string written = console.writeOutput(dump);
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
