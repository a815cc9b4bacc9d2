// The rule that holds every other description of the boundaries against the offsets.

#include "kernels/packing/rules/boundaries.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule boundariesDisagree{
    .id = "packing.boundaries-disagree",
    .severity = Severity::Error,
    .when = "Two tensors that describe the boundaries differ.",
    .why =
        "Different layers read different tensors, so they cut the sequences in different places.",
    .advice =
        "Make all these tensors from one list of lengths, after the last step that changes it.",
};

}  // namespace rules

namespace {

std::string inRow(const intake::OffsetTensor& tensor, int64_t row) {
  return tensor.rowCount > 1 ? fmt::format(" of row {}", row) : "";
}

// Each of these says how two descriptions differ, or nothing if they agree.

std::string realLengthsAgainst(const intake::OffsetTensor& real,
                               const intake::OffsetTensor& spans) {
  for (int64_t row = 0; row < real.rowCount; ++row) {
    const intake::OffsetRow lengths = real.row(row);
    const intake::OffsetRow bounds = spans.row(row);
    for (size_t entry = 1; entry < lengths.size(); ++entry) {
      const int64_t length = intake::stepTo(lengths, entry);
      const int64_t room = intake::stepTo(bounds, entry);
      if (length > room) {
        return fmt::format("gives sequence {}{} a length of {}, but {} gives it {}", entry - 1,
                           inRow(real, row), length, spans.field->origin, counted(room, "slot"));
      }
    }
  }
  return {};
}

std::string lengthsAgainst(const std::vector<int64_t>& lengths, const intake::OffsetTensor& spans,
                           bool mayBeShorter) {
  const intake::OffsetRow bounds = spans.row(0);
  if (lengths.size() + 1 != bounds.size()) {
    return fmt::format("lists {}, but {} bounds {}", counted(std::ssize(lengths), "length"),
                       spans.field->origin, counted(std::ssize(bounds) - 1, "sequence"));
  }
  for (size_t span = 0; span < lengths.size(); ++span) {
    const int64_t room = intake::stepTo(bounds, span + 1);
    if (lengths[span] > room || (lengths[span] < room && !mayBeShorter)) {
      return fmt::format("gives sequence {} a length of {}, but {} gives it {}", span,
                         lengths[span], spans.field->origin, counted(room, "slot"));
    }
  }
  return {};
}

std::string twinAgainst(const intake::OffsetTensor& twin, const intake::OffsetTensor& query) {
  for (int64_t row = 0; row < twin.rowCount; ++row) {
    const intake::OffsetRow own = twin.row(row);
    const intake::OffsetRow other = query.row(row);
    const auto [ownEntry, otherEntry] = std::ranges::mismatch(own, other);
    if (ownEntry != own.end() && otherEntry != other.end()) {
      return fmt::format("has {} at entry {}{}, but {} has {}", *ownEntry, ownEntry - own.begin(),
                         inRow(twin, row), query.field->origin, *otherEntry);
    }
    if (own.size() != other.size()) {
      return fmt::format("has {}{}, but {} has {}", counted(std::ssize(own), "offset"),
                         inRow(twin, row), query.field->origin, other.size());
    }
  }
  return {};
}

/// NeMo cuts each row at `<name>_argmin`, or else at the row's first minimum.
std::string cutAgainst(const Inspection& check, const intake::OffsetTensor& tensor) {
  const std::optional<intake::Field> argmin =
      check.stored().findNumbers(std::string(tensor.role) + "_argmin");
  const HostArray<int64_t> cuts =
      argmin ? check.context().integersOnHost(*argmin->tensor()) : HostArray<int64_t>();
  for (int64_t row = 0; row < tensor.rowCount; ++row) {
    const intake::OffsetRow stored = tensor.storedRow(row);
    const int64_t cut = cuts.empty() ? std::ranges::min_element(stored) - stored.begin()
                                     : cuts[std::min(row, cuts.size() - 1)];
    if (const int64_t count = std::ssize(tensor.row(row)); cut != count) {
      return fmt::format("has {}{}, but the trainer keeps {}, going by {}",
                         counted(count, "offset"), inRow(tensor, row), cut,
                         argmin ? argmin->origin : "its first minimum");
    }
  }
  return {};
}

const intake::OffsetTensor* queryOf(const intake::OffsetTensor& twin,
                                    const intake::Offsets& offsets) {
  for (const intake::OffsetTensor* tensor : offsets.all()) {
    if (tensor->role.find("_q") != std::string_view::npos &&
        tensor->role.ends_with("_padded") == twin.role.ends_with("_padded")) {
      return tensor;
    }
  }
  return nullptr;
}

void checkSeqIdx(Inspection& check, const intake::OffsetTensor& spans) {
  const intake::Collated& batch = check.batch();
  std::vector<int64_t> lastOffsets(batch.rows);
  for (int64_t row = 0; row < batch.rows; ++row) {
    lastOffsets[row] = spans.row(row).back();
  }
  Device& device = check.device();
  const Buffer<const int64_t> strays =
      listStrayChanges(device, check.slots(), upload(device, lastOffsets));
  if (strays.empty()) {
    return;
  }
  const int64_t slot = downloadOne(device, strays.span(), 0);
  const bool starts = check.values().has(slot, intake::SlotFact::StartsSpan);
  const std::string& name = batch.fields.seqIdx->origin;
  Finding& finding =
      check.add(rules::boundariesDisagree, name,
                fmt::format("{} {} at row {}, index {}, where {} has {} boundary", name,
                            starts ? "runs on" : "changes", slot / batch.width, slot % batch.width,
                            spans.field->origin, starts ? "a" : "no"));
  finding.example = slot;
}

/// Reports positions that start again within a span. Trainers that store lengths make their offsets
/// from those, but make their positions separately, so the two can disagree.
void checkResets(Inspection& check, const intake::OffsetTensor& lengths) {
  const intake::Collated& batch = check.batch();
  const Buffer<const int64_t> resets = listInnerResets(check.device(), check.slots());
  if (resets.empty()) {
    return;
  }
  const int64_t slot = downloadOne(check.device(), resets.span(), 0);
  const std::string& name = lengths.field->origin;
  check.illustrate(
      check.add(
          rules::boundariesDisagree, name,
          fmt::format("{} has no boundary at row {}, index {}, where {} starts again", name,
                      slot / batch.width, slot % batch.width, batch.fields.positions->origin)),
      slot, "expected a boundary");
}

void checkBoundariesAgree(Inspection& check) {
  const bool canRun = check.canRun(rules::boundariesDisagree, {check.offsets()});
  const intake::Collated& batch = check.batch();
  if (!canRun || !batch.offsets) {
    return;
  }
  const intake::Offsets& offsets = *batch.offsets;
  const auto report = [&check](const intake::Field& field, const std::string& difference) {
    if (!difference.empty()) {
      check.add(rules::boundariesDisagree, field.origin, field.origin + " " + difference);
    }
  };
  const auto cutOf = [&](const intake::OffsetTensor& tensor) {
    return batch.dialect->cutsOffsetsAtMinimum ? cutAgainst(check, tensor) : std::string();
  };

  report(*offsets.spans.field, cutOf(offsets.spans));
  if (offsets.real) {
    const std::string excess = realLengthsAgainst(*offsets.real, offsets.spans);
    report(*offsets.real->field, excess.empty() ? cutOf(*offsets.real) : excess);
  }
  if (offsets.seqLens) {
    report(*offsets.seqLens->field, lengthsAgainst(offsets.seqLens->lengths, offsets.spans, true));
  }
  if (offsets.seqLensPadded) {
    report(*offsets.seqLensPadded->field,
           lengthsAgainst(offsets.seqLensPadded->lengths, offsets.spans, false));
  }
  for (const intake::OffsetTensor& twin : offsets.twins) {
    if (const intake::OffsetTensor* query = queryOf(twin, offsets)) {
      report(*twin.field, twinAgainst(twin, *query));
    }
  }
  if (offsets.spans.isSummed && batch.fields.positions != nullptr && batch.shard.count == 1) {
    checkResets(check, offsets.spans);
  }
  if (batch.fields.seqIdx != nullptr && batch.shard.count == 1) {
    checkSeqIdx(check, offsets.spans);
  }
}

}  // namespace

Family boundaryFamily() {
  return {Stage::Boundaries, {{&rules::boundariesDisagree}}, checkBoundariesAgree};
}

}  // namespace batchscope::packing
