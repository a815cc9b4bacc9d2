#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/samples/samples.h"

namespace batchscope::cli {
namespace {

int runSample(Session& session) {
  const samples::Sample& sample = samples::named(session.operand(0));
  if (!session.settings().has(options::output)) {
    fail("Say where to write the sample, as in -o {}.npz.", sample.name);
  }
  session.print(session.writeOutput(sample.makeTensors()));
  return exitFine;
}

}  // namespace

Command sampleCommand() {
  std::vector<std::string> names;
  for (const samples::Sample& sample : samples::all()) {
    names.emplace_back(sample.name);
  }
  return {{.name = "sample",
           .summary = "Write one of the window's samples to a file",
           .example = "batchscope-cli sample speech -o speech.safetensors",
           .operands = {{"NAME", "One of " + listed(names)}},
           .groups = {{"General", {&options::output, &options::device}}}},
          runSample};
}

}  // namespace batchscope::cli
