#include "engine/audit/file_check.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/audit/listing.h"
#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/formats/dataset/dataset_files.h"
#include "engine/formats/read_dump.h"
#include "engine/intake/mapping.h"
#include "engine/intake/roles.h"
#include "engine/scan/detection.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

namespace fs = std::filesystem;

/// A larger text file is skipped unless it is named as a dump. Parsing a trainer's log would take
/// long, only to find that it is no dump.
constexpr uintmax_t largestUnnamedText = uintmax_t{4} << 20U;

/// Is thrown for a file that holds no batch and was not meant to, so that it counts as skipped.
class Skip : public Error {
 public:
  using Error::Error;
};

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
/// and metrics are JSON too, so a JSON file counts only if it has a step or a rank in its name, or
/// holds a table of integers.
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

/// Returns whether a dump is that of a rank which is given no tokens, as the middle stages of a
/// pipeline are.
bool isOfRankWithoutData(const Dump& dump, const Settings& settings) {
  const auto isNullIds = [](const Entry& entry) {
    return entry.isNull() && intake::roles::ids.goesBy(entry.name);
  };
  return (settings.integer(options::pp) > 1 || settings.integer(options::tp) > 1) &&
         std::ranges::any_of(dump.entries, isNullIds) && !holdsBatch(dump, settings);
}

std::string causeOf(const std::exception& exception, const std::string& path) {
  const std::string message = explain(exception);
  return message.starts_with(path + ": ") ? message.substr(path.size() + 2) : message;
}

/// Returns `work()`, or `otherwise(exception)` if the file is at fault.
template <class Work, class Otherwise>
auto attemptOnFile(const Work& work, const Otherwise& otherwise) -> decltype(work()) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& exception) {
    return otherwise(exception);
  }
}

/// What is wrong with a file is said when it is checked.
std::nullopt_t sayNothing(const std::exception& /*exception*/) {
  return std::nullopt;
}

}  // namespace

const Dump& AuditedFile::open(const Context& context, const session::Session& session) {
  if (!dump_) {
    // The stamp is taken before reading, so that a file that changes meanwhile counts as changed.
    stamp_ = stamp_ == Stamp() ? stampOf(path_) : stamp_;
    if (const std::string_view reason = reasonToSkip(path_); !reason.empty()) {
      throw Skip(std::string(reason));
    }
    unselected_ =
        formats::readDump(path_ == "-" ? "./-" : path_, session.settings(), context.progress);
    if (isOfRankWithoutData(*unselected_, session.settings())) {
      throw Skip("holds no tokens, which is right for some ranks of a model that is split.");
    }
    dump_ = session::selected(*unselected_, session.settings());
    notes_ = dump_->notes;
  }
  return *dump_;
}

session::DumpSource& AuditedFile::batches(const Context& context, const session::Session& session) {
  if (!batches_) {
    batches_ = std::make_unique<session::DumpSource>(
        session.batchesOf(open(context, session), context.progress));
    batches_->markAsCompared();
  }
  return *batches_;
}

void AuditedFile::close() {
  batches_.reset();
  dump_.reset();
  unselected_.reset();
}

std::optional<join::Signs> AuditedFile::readSigns(const Context& context,
                                                  const session::Session& session) {
  if (isOfDataset(session.settings())) {
    return std::nullopt;
  }
  return attemptOnFile(
      [&] {
        join::Signs signs = join::readSigns(context, batches(context, session).peek(context));
        return signs.rows > 0 ? std::optional(std::move(signs)) : std::nullopt;
      },
      sayNothing);
}

join::Digests AuditedFile::readDigests(const Context& context, const session::Session& session) {
  return attemptOnFile(
             [&] {
               return std::optional(
                   join::digestsOf(context, batches(context, session).peek(context)));
             },
             sayNothing)
      .value_or(join::Digests());
}

join::DigestsByBatch AuditedFile::readLaterDigests(const Context& context,
                                                   const session::Session& session) {
  if (session.settings().has(options::batch)) {
    return {};
  }
  return attemptOnFile(
      [&] {
        const session::DumpSource& source = batches(context, session);
        join::DigestsByBatch digests;
        for (size_t index = 1; index < source.names().size(); ++index) {
          digests[source.names()[index]] = join::digestsOf(context, source.at(context, index));
        }
        return digests;
      },
      [](const std::exception& /*exception*/) { return join::DigestsByBatch(); });
}

bool AuditedFile::isOfDataset(const Settings& settings) {
  if (!isOfDataset_) {
    isOfDataset_ = !formats::whyOnlyBesideRows(path_).empty() ||
                   attemptOnFile([&] { return scan::isFileOfDataset(path_, settings); },
                                 [](const std::exception& /*exception*/) { return false; });
  }
  return *isOfDataset_;
}

Record AuditedFile::checkAsDataset(const Context& context, const session::Session& session) {
  stamp_ = stampOf(path_);
  const auto recordWith = [this](Status status, std::string reason) {
    return Record{
        .file = path_, .status = status, .reason = std::move(reason), .stamp = stamp_.text()};
  };
  if (const std::string_view reason = formats::whyOnlyBesideRows(path_); !reason.empty()) {
    return recordWith(Status::Skipped, std::string(reason));
  }
  return attemptOnFile(
      [&] {
        const scan::Dataset dataset = session.openDataset(path_, context.progress);
        if (dataset.splits.front()->rowCount() == 0) {
          return recordWith(Status::Skipped, std::string(reasonForNoRows));
        }
        const CheckReport report = session.checkDataset(dataset, context.progress);
        notes_ = report.batches.front().results.front().notes;
        Record checked = recordOf(report);
        checked.findings = report.findings();
        return checked;
      },
      [&](const std::exception& exception) {
        return recordWith(scan::isTableWithoutTokens(path_, session.settings())
                              ? Status::Skipped
                              : Status::Unreadable,
                          causeOf(exception, path_));
      });
}

Record AuditedFile::check(const Context& context, const session::Session& session) {
  if (isOfDataset(session.settings())) {
    return checkAsDataset(context, session);
  }
  Record record = attemptOnFile(
      [&] {
        batches(context, session);
        // The check uses the source up, and may have to start again on another device.
        const std::unique_ptr<session::DumpSource> source = std::move(batches_);
        const CheckReport report = session.check(context, open(context, session), *source);
        Record checked = recordOf(report);
        checked.findings = report.findings();
        return checked;
      },
      [&](const std::exception& exception) {
        const bool isFault = dynamic_cast<const Skip*>(&exception) == nullptr &&
                             (unselected_ ? holdsBatch(*unselected_, session.settings()) ||
                                                isMeantAsBatch(path_, *unselected_)
                                          : isMeantAsDump(path_));
        return Record{.file = path_,
                      .status = isFault ? Status::Unreadable : Status::Skipped,
                      .reason = causeOf(exception, path_),
                      .stamp = stamp_.text()};
      });
  close();
  return record;
}

Record AuditedFile::recordOf(const CheckReport& report) const {
  Record record{.file = path_,
                .figures = report.figures(),
                .missed = report.coverage().missedText(),
                .notes = notes_,
                .stamp = stamp_.text(),
                .batches = std::ranges::count_if(report.batches, &BatchReport::anyAreaApplies),
                .traits = Traits()};
  for (const BatchReport& batch : report.batches) {
    std::ranges::transform(batch.unchecked, std::back_inserter(record.unchecked), &Unchecked::rule);
    for (const AreaResult& result : batch.results) {
      record.traits->add(result.traits);
    }
  }
  return record;
}

}  // namespace batchscope::audit
