#include "engine/session/open.h"

#include <algorithm>
#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/formats/read_dump.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/plan/length_sheet.h"
#include "engine/positions/typed_layout.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/loading/table_file.h"
#include "engine/samples/samples.h"
#include "engine/scan/detection.h"
#include "engine/session/run_detection.h"

namespace batchscope::session {
namespace {

/// Returns whether a table is only numbers without a header, as numpy.savetxt writes a tensor.
bool isBareMatrix(const formats::Sheet& sheet) {
  return std::ranges::all_of(sheet.columns(), [](const std::string& name) {
    return formats::parseDecimal(name).has_value();
  });
}

/// Opens profiling tables. A file that is named as a table may also turn out to be a tensor, or a
/// list of lengths.
OpenInput openTables(const std::string& path, const Settings& settings, Progress& progress) {
  profiling::Profile profile = profiling::loadProfile(path, settings, progress);
  const formats::Sheet* unknown =
      profile.layout == profiling::Layout::Unknown ? profile.tables.front().sheet.get() : nullptr;
  if (unknown != nullptr && isBareMatrix(*unknown)) {
    return OpenInput::of(readDump(path, settings, progress));
  }
  if (unknown != nullptr && plan::looksLikeLengths(unknown->columns())) {
    return OpenInput::of(readLengths(path, settings, progress));
  }
  return OpenInput::of(std::move(profile));
}

OpenInput openPath(const std::string& path, const Settings& settings, Progress& progress) {
  switch (kindOf(path, settings)) {
    case InputKind::Profile:
      return openTables(path, settings, progress);
    case InputKind::Tree:
      return OpenInput::of(trtllm::openTree(path));
    case InputKind::Run:
      return OpenInput::ofRun({.path = path, .isReport = isReport(path)}, path);
    case InputKind::Dataset:
      return OpenInput::ofDataset({.path = path}, path);
    case InputKind::Batches:
      break;
  }
  return OpenInput::of(readDump(path, settings, progress));
}

OpenInput openSample(const samples::Sample& sample, const Settings& settings, Progress& progress) {
  if (sample.makeFiles == nullptr) {
    return OpenInput::of(sample.makeDump());
  }
  samples::Files files = sample.makeFiles();
  if (sample.isReadFromDisk) {
    const auto folder = std::make_shared<const samples::TemporaryFolder>(files);
    const LargeInput place{.path = folder->path(), .sampleFolder = folder};
    const std::string name = fmt::format("sample {}", sample.name);
    return scan::isDataset(place.path, settings) ? OpenInput::ofDataset(place, name)
                                                 : OpenInput::ofRun(place, name);
  }
  if (files.size() == 1) {
    formats::Reading reading = formats::readingWith(settings, progress);
    return OpenInput::of(profiling::loadTableFile(
        formats::inputFromMemory(files.begin()->first, files.begin()->second), settings, reading));
  }
  return files.contains(std::string(profiling::mappingFileName))
             ? OpenInput::of(
                   profiling::loadDatabase("synthetic database", files, settings, progress))
             : OpenInput::of(trtllm::treeInMemory("sample tree", std::move(files)));
}

}  // namespace

OpenInput OpenInput::of(Dump dump) {
  const auto kept = std::make_shared<const Dump>(std::move(dump));
  return {.name = kept->source, .format = kept->format, .notes = kept->notes, .dump = kept};
}

OpenInput OpenInput::of(profiling::Profile profile) {
  const auto kept = std::make_shared<const profiling::Profile>(std::move(profile));
  std::vector<std::string> notes = kept->notes;
  for (const std::string& column : kept->absentColumns) {
    notes.push_back(fmt::format("It has no column {}, so --where leaves all its rows in.", column));
  }
  return {.kind = InputKind::Profile,
          .name = kept->source,
          .format = std::string(nameOf(kept->layout)),
          .notes = notes,
          .profile = kept};
}

OpenInput OpenInput::of(trtllm::SharedTree tree) {
  return {.kind = InputKind::Tree,
          .name = tree->source(),
          .format = "TensorRT-LLM tree",
          .tree = std::move(tree)};
}

OpenInput OpenInput::ofRun(LargeInput run, std::string name) {
  return {.kind = InputKind::Run,
          .name = std::move(name),
          .format = run.isReport ? "audit report" : "folder of dumps",
          .run = std::make_shared<const LargeInput>(std::move(run))};
}

OpenInput OpenInput::ofDataset(LargeInput dataset, std::string name) {
  return {.kind = InputKind::Dataset,
          .name = std::move(name),
          .format = "dataset",
          .dataset = std::make_shared<const LargeInput>(std::move(dataset))};
}

InputKind kindOf(const std::string& path, const Settings& settings) {
  if (profiling::isProfilingInput(path, settings)) {
    return InputKind::Profile;
  }
  if (trtllm::isTree(path)) {
    return InputKind::Tree;
  }
  if (path != "-" && isReport(path)) {
    return InputKind::Run;
  }
  if (scan::isDataset(path, settings)) {
    return InputKind::Dataset;
  }
  return path != "-" && isRunFolder(path) ? InputKind::Run : InputKind::Batches;
}

OpenInput open(const Locator& locator, const Settings& settings, Progress& progress) {
  if (locator.isSample) {
    return openSample(samples::named(locator.name), settings, progress);
  }
  if (locator.layout) {
    return OpenInput::of(positions::dumpOfLayout(*locator.layout, settings, progress));
  }
  if (locator.text) {
    return OpenInput::of(selected(
        formats::readDumpFromText(locator.name, *locator.text, settings, progress), settings));
  }
  return openPath(locator.name, settings, progress);
}

Dump readDump(const std::string& path, const Settings& settings, Progress& progress) {
  return selected(formats::readDump(path, settings, progress), settings);
}

Dump readLengths(const std::string& path, const Settings& settings, Progress& progress) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    return readDump(path, settings, progress);
  }
  const std::string name = path == "-" ? "stdin" : path;
  return aboutFile(name, [&] {
    formats::ByteBudget budget(settings.integer(options::maxBytes));
    formats::SharedByteSource input = formats::openInput(path, budget);
    std::optional<Dump> sheet = plan::readLengthSheet(input, settings, progress);
    return sheet ? std::move(*sheet)
                 : selected(formats::readDumpFromInput(
                                name, [&input](formats::ByteBudget&) { return input; }, settings,
                                progress),
                            settings);
  });
}

Dump selected(Dump dump, const Settings& settings) {
  if (!settings.has(options::select)) {
    return dump;
  }
  return aboutFile(dump.source, [&] { return dump.select(settings.text(options::select)); });
}

}  // namespace batchscope::session
