#include "engine/audit/file_check.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/audit/listing.h"
#include "engine/audit/report_lines.h"
#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/formats/read_dump.h"
#include "engine/intake/mapping.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

namespace fs = std::filesystem;

/// A larger text file is skipped unless it is named as a dump. Parsing a trainer's log would take
/// long, only to find that it is no dump.
constexpr uintmax_t largestUnnamedText = uintmax_t{4} << 20U;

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
    if (entry.attribute() != nullptr) {
      // Ids that were saved as texts are items of a list, and no tensor.
      return names::endsIn(names::withoutIndices(entry.name), "input_ids") &&
             names::isIndex(entry.name.substr(0, entry.name.find('.'))) &&
             names::isIndex(names::lastPart(entry.name));
    }
    return std::ranges::any_of(
        wanted, [&entry](const std::string& name) { return names::endsIn(entry.name, name); });
  });
}

/// Returns whether a file with nothing to check in it was meant as a batch all the same. Configs
/// and metrics are JSON too, so of JSON it takes a step or a rank in the name, or a table of
/// integers.
bool isMeantAsBatch(const std::string& path, const Dump& dump) {
  if (const bool isDump = isMeantAsDump(path);
      !isDump || !fs::path(path).extension().native().starts_with(".json")) {
    return isDump;
  }
  const auto isTable = [](const Entry& entry) {
    const Tensor* tensor = entry.tensor();
    return tensor != nullptr && isInteger(tensor->dtype()) && tensor->size() > 1 &&
           (tensor->rank() > 1 || names::isIndex(entry.name.substr(0, entry.name.find('.'))));
  };
  return placeInName(fs::path(path).filename().native()) != Place() ||
         std::ranges::any_of(dump.entries, isTable);
}

std::string causeOf(const std::exception& exception, const std::string& path) {
  const std::string message = explain(exception);
  return message.starts_with(path + ": ") ? message.substr(path.size() + 2) : message;
}

}  // namespace

std::string checkFile(const Context& context, const session::Session& session,
                      const std::string& path) {
  // It is taken first, so that a file that changes while it is read counts as changed.
  const Stamp stamp = stampOf(path);
  if (const std::string_view reason = reasonToSkip(path); !reason.empty()) {
    return lineOfUnchecked(path, stamp, Status::Skipped, reason);
  }
  const Settings& settings = session.settings();
  // The dump is kept as it was before --select, to tell afterwards whether it holds a batch at all.
  std::optional<Dump> dump;
  try {
    dump = formats::readDump(path == "-" ? "./-" : path, settings, context.progress);
    const auto input = session::OpenInput::of(session::selected(*dump, settings));
    return lineOfChecked(path, stamp, session.check(context, input), input.notes);
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& exception) {
    const bool isFault =
        dump ? holdsBatch(*dump, settings) || isMeantAsBatch(path, *dump) : isMeantAsDump(path);
    return lineOfUnchecked(path, stamp, isFault ? Status::Unreadable : Status::Skipped,
                           causeOf(exception, path));
  }
}

}  // namespace batchscope::audit
