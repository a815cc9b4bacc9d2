#include "engine/formats/read_dump.h"

#include <filesystem>

#include "engine/core/error.h"
#include "engine/formats/naming.h"
#include "engine/formats/readers.h"

namespace batchscope::formats {
namespace {

Dump dumpOf(const std::string& source, const Settings& settings, Progress& progress,
            const std::function<Parsed(Reading&)>& parse) {
  return aboutFile(source, [&] {
    Reading reading = readingWith(settings, progress);
    const Parsed parsed = parse(reading);
    Dump dump{source, parsed.format};
    nameEntries(parsed.root, std::filesystem::path(source).stem().string(), reading, dump);
    dump.notes = std::move(reading.notes);
    if (parsed.format == "jsonl") {
      dump.lineOfItem = std::move(reading.lineOfItem);
    }
    dump.doubt = std::move(reading.doubt);
    return dump;
  });
}

}  // namespace

Dump readDump(const std::string& path, const Settings& settings, Progress& progress) {
  return dumpOf(path == "-" ? "stdin" : path, settings, progress, [&path](Reading& reading) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored)
               ? readFolder(path, reading)
               : readInput(openInput(path, *reading.budget), reading);
  });
}

Dump readDumpFromInput(const std::string& name,
                       const std::function<SharedByteSource(ByteBudget&)>& open,
                       const Settings& settings, Progress& progress) {
  return dumpOf(name, settings, progress,
                [&](Reading& reading) { return readInput(open(*reading.budget), reading); });
}

Dump readDumpFromValues(const std::string& name, const std::string& format,
                        const std::function<Value(Tree&)>& build, const Settings& settings,
                        Progress& progress) {
  return dumpOf(name, settings, progress,
                [&](Reading& reading) { return Parsed{format, build(reading.tree)}; });
}

Dump readDumpFromText(const std::string& name, const std::string& text, const Settings& settings,
                      Progress& progress) {
  return readDumpFromInput(
      name, [&](ByteBudget&) { return inputFromMemory(name, text); }, settings, progress);
}

}  // namespace batchscope::formats
