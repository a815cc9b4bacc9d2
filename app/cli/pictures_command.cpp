#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/pixels/declarations.h"
#include "engine/pixels/export.h"
#include "engine/positions/declarations.h"
#include "engine/report/text_layout.h"

namespace batchscope::cli {
namespace {

constexpr Option pngOption{
    .name = "png",
    .label = "PNG folder",
    .help = "Write each image, and each frame of a video, as a PNG file into this folder",
    .valueName = "DIR",
};

std::string picturesTable(const pixels::RealPictures& found, const Styles& styles) {
  constexpr size_t mostRows = 40;
  TextTable table("llll");
  table.add(
      {styles.dim("name"), styles.dim("shape"), styles.dim("placeholders"), styles.dim("undone")});
  for (size_t place = 0; place < std::min(found.pictures.size(), mostRows); ++place) {
    const pixels::RealPicture& real = found.pictures[place];
    const IndexRange slots = real.picture.slots;
    table.add({real.key(), shapeText(real.shape()),
               slots.empty() ? ""
                             : fmt::format("row {}, from index {}", slots.begin / found.width,
                                           slots.begin % found.width),
               real.undone.text()});
  }
  return table.text() + moreText(std::ssize(found.pictures) - int64_t{mostRows});
}

int runPictures(Console& console) {
  const Dump dump = console.readDump(console.operand(0));
  const Settings& settings = console.settings();
  const pixels::RealPictures found = console.runOnBatch(dump, "pixels", pixels::listRealPictures);
  for (const std::string& note : found.notes) {
    console.note(note);
  }
  std::string written;
  if (settings.has(options::output)) {
    written = "\n" + console.writeOutput(console.run(
                         [&](const Context& context) { return restoreAll(context, found); }));
  }
  if (const std::string folder = settings.text(pngOption); !folder.empty()) {
    const int64_t files =
        console.run([&](const Context& context) { return writePngFiles(context, found, folder); });
    written += fmt::format("\nWrote {} to {}\n", counted(files, "PNG file"),
                           console.styles().bold(printable(folder)));
  }
  console.printTrimmed(console.wantsJson()
                           ? found.toJson()
                           : fmt::format("{}: {}\n\n{}{}",
                                         console.styles().bold(printable(dump.source)),
                                         counted(std::ssize(found.pictures), "picture"),
                                         picturesTable(found, console.styles()), written));
  return found.fitsGrids ? exitFine : exitFound;
}

}  // namespace

Command picturesCommand() {
  return {{.name = "pictures",
           .summary = "Restore the images and videos of a batch from its pixel values",
           .example = "batchscope-cli pictures batch.pt --tokenizer path/to/model --png pictures/",
           .operands = {{"INPUT", "A dump with pixel_values, or - for standard input"}},
           .groups = {{"Pictures",
                       unionOf(pixels::pixelOptions(), {&positions::modelOption, &options::config,
                                                        &options::placeholderId})},
                      batchInputOptions(),
                      {"Output", {&options::output, &pngOption}},
                      generalOptions()}},
          runPictures};
}

}  // namespace batchscope::cli
