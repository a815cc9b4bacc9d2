#include "engine/audit/file_check.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "engine/audit/report_lines.h"
#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/formats/read_dump.h"
#include "engine/formats/readers.h"
#include "engine/intake/mapping.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

namespace fs = std::filesystem;

/// A larger text file is skipped unless it is named as a dump. Parsing a trainer's log would take
/// long, only to find that it is no dump.
constexpr uintmax_t largestUnnamedText = uintmax_t{4} << 20U;

/// Returns whether a name is like step_1.pt.gz. Compressed JSON does not count, since it is more
/// often a log.
bool isNamedAsCompressedDump(const fs::path& path) {
  static constexpr std::array extensions{".gz", ".bz2", ".xz", ".zst"};
  return std::ranges::count(extensions, path.extension().native()) > 0 &&
         session::isNamedAsDump(path.stem().native()) &&
         !path.stem().extension().native().starts_with(".json");
}

/// Returns whether failing to read a file is a fault. A log or a script was never meant to be read.
bool isMeantAsDump(const std::string& path) {
  std::error_code ignored;
  if (session::isNamedAsDump(path) || isNamedAsCompressedDump(path) ||
      !fs::is_regular_file(path, ignored)) {
    return true;
  }
  std::string head(16, '\0');
  return !std::ifstream(path).read(head.data(), std::ssize(head)).fail() &&
         formats::startsAsBinaryDump(head) && !path.ends_with(".zip");
}

/// Says why a file is skipped, or returns an empty text if it is worth opening.
std::string_view reasonToSkip(const std::string& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    return "is a pipe, a socket or a device.";
  }
  return !isMeantAsDump(path) && fs::file_size(path, ignored) > largestUnnamedText
             ? "is large, and neither named as a dump nor in a binary format of one."
             : "";
}

/// Returns whether a dump has a tensor that is meant to be checked. Flags such as --map fail on a
/// config file too, which is no fault of that file.
bool holdsBatch(const Dump& dump, const Settings& settings) {
  std::vector<std::string> wanted;
  for (const Area& area : allAreas()) {
    for (const intake::Role* role : area.leadingRoles) {
      wanted.insert(wanted.end(), role->names.begin(), role->names.end());
    }
  }
  for (const intake::Mapping& mapping : intake::mappingsOf(settings)) {
    wanted.push_back(mapping.source);
  }
  return std::ranges::any_of(dump.entries, [&wanted](const Entry& entry) {
    return entry.attribute() == nullptr &&
           std::ranges::any_of(wanted, [&entry](const std::string& name) {
             return names::endsIn(entry.name, name);
           });
  });
}

std::string causeOf(const std::exception& exception, const std::string& path) {
  const std::string message = explain(exception);
  return message.starts_with(path + ": ") ? message.substr(path.size() + 2) : message;
}

}  // namespace

std::string checkFile(const Context& context, const session::Session& session,
                      const std::string& path) {
  if (const std::string_view reason = reasonToSkip(path); !reason.empty()) {
    return lineOfUnchecked(path, Status::Skipped, reason);
  }
  const Settings& settings = session.settings();
  // The dump is kept as it was before --select, to tell afterwards whether it holds a batch at all.
  std::optional<Dump> dump;
  try {
    dump = formats::readDump(path == "-" ? "./-" : path, settings, context.progress);
    session::DumpSource batches =
        session.batchesOf(session::selected(*dump, settings), context.progress);
    const CheckReport report{path, checkAll(context, batches)};
    return report.anyAreaApplies()
               ? lineOfChecked(path, report)
               : lineOfUnchecked(path, Status::Skipped, "has nothing to check.");
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& exception) {
    const bool isFault = dump ? holdsBatch(*dump, settings) : isMeantAsDump(path);
    return lineOfUnchecked(path, isFault ? Status::Unreadable : Status::Skipped,
                           causeOf(exception, path));
  }
}

}  // namespace batchscope::audit
