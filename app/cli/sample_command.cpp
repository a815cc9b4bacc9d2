#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/input.h"
#include "engine/formats/output_file.h"
#include "engine/samples/samples.h"
#include "engine/samples/vocabulary.h"

namespace batchscope::cli {
namespace {

int writeSampleTokenizer(Console& console) {
  if (!console.settings().has(options::output)) {
    fail("Say where to write the tokenizer, as in -o tokenizer.json.");
  }
  const std::string path = console.settings().text(options::output);
  // Any other tokenizer.json is a model's, and would be a loss.
  const auto isTheSample = [](const std::string& old) {
    const std::string json = samples::tokenizerJson();
    return formats::headOfFile(old, json.size()) == json;
  };
  formats::OutputFile file(path, {"the samples' tokenizer", isTheSample});
  file.write(samples::tokenizerJson());
  file.commit();
  console.print(fmt::format("Wrote {}\n", printable(path)));
  return exitFine;
}

std::string writeSampleFolder(const samples::Files& files, const std::filesystem::path& folder) {
  samples::writeFiles(files, folder);
  return fmt::format("Wrote {} to {}\n", counted(std::ssize(files), "file"),
                     printable(folder.string()));
}

int runSample(Console& console) {
  if (console.operand(0) == "tokenizer") {
    return writeSampleTokenizer(console);
  }
  const samples::Sample& sample = samples::named(console.operand(0));
  if (!console.settings().has(options::output)) {
    fail("Say where to write the sample, as in -o {}{}.", sample.name,
         sample.makeFiles != nullptr ? "" : ".npz");
  }
  console.print(
      sample.makeFiles != nullptr
          ? writeSampleFolder(sample.makeFiles(), console.settings().text(options::output))
          : console.writeOutput(sample.makeTensors()));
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
           .operands = {{.name = "NAME",
                         .help = "One of " + listed(names, names.size()) + ", or their tokenizer",
                         .suggestions = names}},
           .groups = {{"General", {&options::output, &options::device}}}},
          runSample};
}

}  // namespace batchscope::cli
