#include "app/gui/document/read_input.h"

#include <algorithm>
#include <filesystem>

#include "engine/audit/listing.h"
#include "engine/audit/report.h"
#include "engine/core/error.h"
#include "engine/formats/read_dump.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/positions/typed_layout.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"
#include "engine/samples/samples.h"

namespace batchscope::gui {
namespace {

Input inputOf(Dump dump) {
  return {std::make_shared<const Dump>(std::move(dump))};
}

Input inputOf(profiling::Profile profile) {
  requireNoFlatPointer(profile);
  Dump label;
  label.source = profile.source;
  label.format = nameOf(profile.layout);
  label.notes = profile.notes;
  return {std::make_shared<const Dump>(std::move(label)),
          std::make_shared<const profiling::Profile>(std::move(profile))};
}

Input inputOf(const trtllm::SharedTree& tree, const Settings& settings) {
  return {.dump = std::make_shared<const Dump>(Dump{tree->source(), "TensorRT-LLM tree"}),
          .tree = tree,
          .spec = trtllm::hasSpecFlag(settings) ? std::optional(trtllm::specOf(settings))
                                                : std::nullopt};
}

Input inputOf(RunOrigin run, const std::string& name) {
  const Settings settings = aboutFile(name, [&run] { return run.settings(); });
  const Dump label{name, run.isReport ? "audit report" : "folder of dumps"};
  return {.dump = std::make_shared<const Dump>(label),
          .run = std::make_shared<const RunOrigin>(std::move(run)),
          .settings = settings};
}

/// A folder goes by its name, however it was reached.
std::string tidyPathOf(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path path(name);
  const bool isUnnamed = !path.has_filename() || path.filename() == "." ||
                         path.filename() == profiling::mappingFileName;
  return isUnnamed
             ? std::filesystem::absolute(path, ignored).lexically_normal().parent_path().string()
             : name;
}

/// As numpy.savetxt writes one.
bool isBareMatrix(const profiling::Profile& profile) {
  const formats::Sheet* sheet =
      profile.layout == profiling::Layout::Unknown ? profile.tables.front().sheet.get() : nullptr;
  return sheet != nullptr && std::ranges::all_of(sheet->columns(), [](const std::string& name) {
           return formats::parseDecimal(name).has_value();
         });
}

Input readFile(const std::string& path, const Settings& settings, Progress& progress) {
  if (profiling::isProfilingInput(path, settings)) {
    profiling::Profile profile = profiling::loadProfile(tidyPathOf(path), settings, progress);
    if (!isBareMatrix(profile)) {
      return inputOf(std::move(profile));
    }
  }
  if (trtllm::isTree(path)) {
    return inputOf(trtllm::openTree(tidyPathOf(path)), settings);
  }
  if (audit::isReport(path)) {
    return inputOf({.path = path, .isReport = true, .header = audit::readReportHeader(path)}, path);
  }
  if (audit::isRunFolder(path)) {
    return inputOf({.path = path}, tidyPathOf(path));
  }
  return inputOf(formats::readDump(path, settings, progress));
}

Input readSample(const samples::Sample& sample, const Settings& settings, Progress& progress) {
  if (sample.makeFiles == nullptr) {
    return inputOf(sample.makeDump());
  }
  samples::Files files = sample.makeFiles();
  if (sample.name == "run") {
    const auto folder = std::make_shared<QTemporaryDir>();
    if (!folder->isValid()) {
      fail("The sample needs a temporary folder: {}.", folder->errorString().toStdString());
    }
    samples::writeFiles(files, folder->path().toStdString());
    return inputOf({.path = folder->path().toStdString(), .sampleFolder = folder}, "sample run");
  }
  return files.contains(std::string(profiling::mappingFileName))
             ? inputOf(profiling::loadDatabase("synthetic database", files, settings, progress))
             : inputOf(trtllm::treeInMemory("sample tree", std::move(files)), settings);
}

}  // namespace

Input readInput(const Origin& origin, const Settings& settings, Progress& progress) {
  if (origin.isSample) {
    return readSample(samples::named(origin.name), settings, progress);
  }
  if (origin.layout) {
    return inputOf(positions::dumpOfLayout(*origin.layout, settings, progress));
  }
  if (!origin.text) {
    return readFile(origin.name, settings, progress);
  }
  // A stray Ctrl+V must not put nothing in the place of what is open.
  Dump pasted = formats::readDumpFromText(origin.name, *origin.text, settings, progress);
  if (pasted.tensors().empty()) {
    fail("The pasted text holds no tensor. Copy one as Python prints it.");
  }
  return inputOf(std::move(pasted));
}

}  // namespace batchscope::gui
