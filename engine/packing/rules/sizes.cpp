// The rules on the sizes that attention kernels and parallelism rely on.

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/declarations.h"
#include "engine/packing/rules/bad_entries.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule maxSeqlen{
    .id = "packing.max-seqlen",
    .severity = Severity::Error,
    .when = "A stored maximum is below the longest sequence.",
    .why = "Attention kernels size their work by it, and leave out the rest of a longer sequence.",
    .advice = "Take the largest step of the offsets, after any padding is added.",
};

constexpr Rule attentionKeys{
    .id = "packing.attention-keys",
    .when =
        "A nemo-thd batch has max_seqlen_q without max_seqlen, or a cu_seqlens_padded that adds "
        "nothing.",
    .why =
        "NeMo Automodel reads max_seqlen alone, and gradients turn NaN without it. A "
        "cu_seqlens_padded selects another kernel path.",
    .advice = "Give the model only cu_seqlens, max_seqlen, position_ids and qkv_format.",
};

constexpr Rule cpDivisible{
    .id = "packing.cp-divisible",
    .severity = Severity::Error,
    .when = "A span is no multiple of 2·cp, or a row is none where the whole row is cut.",
    .why =
        "Context parallelism cuts each sequence into 2·cp equal chunks, and fails or drops "
        "tokens if it cannot.",
    .advice = "Pad each sequence, and not only the total, to a multiple of 2·cp.",
};

constexpr Rule totalDivisible{
    .id = "packing.total-divisible",
    .severity = Severity::Error,
    .when =
        "A row is no multiple of tp and of the alignment times cp. Only a warning if tp is from "
        "the dump.",
    .why =
        "Sequence parallelism and FP8 kernels split the token axis evenly, and fail if they "
        "cannot.",
    .advice = "Pad the last sequence until the total is such a multiple.",
};

}  // namespace rules

namespace {

int64_t largestStep(intake::OffsetRow entries) {
  int64_t largest = 0;
  for (size_t entry = 1; entry < entries.size(); ++entry) {
    largest = std::max(largest, intake::stepTo(entries, entry));
  }
  return largest;
}

void checkMaxSeqlen(Inspection& check, const intake::Field& field,
                    const intake::OffsetTensor& offsets) {
  const HostArray<int64_t> stored = check.context().integersOnHost(*field.tensor());
  std::vector<int64_t> limits(stored.begin(), stored.end());
  std::vector<int64_t> longest(offsets.rowCount);
  for (int64_t row = 0; row < offsets.rowCount; ++row) {
    longest[row] = largestStep(offsets.row(row));
  }
  if (!limits.empty() && limits.size() != longest.size()) {
    limits = {std::ranges::max(limits)};
    longest = {std::ranges::max(longest)};
  }
  for (size_t row = 0; row < limits.size(); ++row) {
    if (limits[row] < longest[row]) {
      check.add(rules::maxSeqlen, field.origin,
                fmt::format("{} is {}{}, but {} has a sequence of {}", field.origin, limits[row],
                            limits.size() > 1 ? fmt::format(" for row {}", row) : "",
                            offsets.field->origin, counted(longest[row], "slot")));
      return;
    }
  }
}

void checkMaxSeqlens(Inspection& check, const std::optional<intake::Offsets>& offsets) {
  std::vector<intake::Field> fields;
  for (const std::string_view name : detail::maximumNames) {
    if (std::optional<intake::Field> field = check.stored().findNumbers(name)) {
      fields.push_back(std::move(*field));
    }
  }
  if (check.canRun(rules::maxSeqlen, {check.offsets(), {!fields.empty(), "max_seqlen"}}) &&
      offsets) {
    for (const intake::Field& field : fields) {
      checkMaxSeqlen(check, field, offsets->real ? *offsets->real : offsets->spans);
    }
  }
}

void checkAttentionKeys(Inspection& check, const intake::Offsets& offsets) {
  const intake::Batch& stored = check.stored();
  std::optional<intake::Field> unread = stored.findNumbers("max_seqlen_q");
  unread = unread ? unread : stored.findNumbers("max_seqlen_kv");
  if (unread && !stored.findNumbers("max_seqlen")) {
    check.add(rules::attentionKeys, unread->origin,
              fmt::format("the batch has {}, where max_seqlen was expected", unread->origin));
  }
  if (offsets.real && offsets.real->hasSameRowsAs(offsets.spans)) {
    const std::string& padded = offsets.spans.field->origin;
    check.add(rules::attentionKeys, padded,
              fmt::format("{} equals {}, and is expected only where it differs", padded,
                          offsets.real->field->origin));
  }
}

void checkSpansDivide(Inspection& check, const intake::OffsetTensor& spans, int64_t unit) {
  BadEntries bad(check, spans);
  for (int64_t row = 0; row < spans.rowCount; ++row) {
    const intake::OffsetRow entries = spans.row(row);
    for (int64_t entry = 1; entry < std::ssize(entries); ++entry) {
      if (const int64_t length = intake::stepTo(entries, entry); length % unit != 0) {
        bad.add(row, entry, entries[entry] - 1, [&] {
          return std::pair{
              fmt::format("closes a span of {} at entry {}, and cp {} needs a multiple "
                          "of {}",
                          counted(length, "slot"), entry, unit / 2, unit),
              fmt::format("expected a step that {} divides", unit)};
        });
      }
    }
  }
  bad.report(rules::cpDivisible);
}

void checkCpDivides(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const int64_t cp = check.settings().integer(options::cp);
  const intake::Trainer* trainer = check.stored().trainer;
  const std::optional<Cut> stated = statedCut(check.settings());
  Cut cut = stated.value_or(trainer != nullptr ? trainer->cut : Cut::Sequences);
  // A trainer that cuts slices pads the row for them by itself.
  if (!check.canRun(rules::cpDivisible, {{cut != Cut::Slices, "a zigzag cut", true},
                                         {!check.stored().origin.joining, "an uncut batch", true},
                                         {check.settings().has(options::cp), "--cp"}}) ||
      cp == 1) {
    return;
  }
  if (!stated && check.goesAcrossDocuments()) {
    cut = check.stored().trainer->acrossDocumentsCut;
  }
  if (batch.offsets && cut == Cut::Sequences) {
    checkSpansDivide(check, batch.offsets->spans, 2 * cp);
  } else if (batch.shard.count == 1 && batch.width % (2 * cp) != 0) {
    check.add(rules::cpDivisible, {},
              fmt::format("a row has {}, and cp {} needs a multiple of {}. If it is cut into "
                          "contiguous slices, give --cut slices",
                          counted(batch.width, "slot"), cp, 2 * cp));
  }
}

void checkTotalDivides(Inspection& check) {
  const Settings& settings = check.settings();
  const int64_t tp = settings.integer(options::tp);
  const int64_t alignment = settings.integer(options::tokenAlignment);
  const bool given = settings.has(options::tp) || settings.has(options::tokenAlignment);
  if (!check.canRun(rules::totalDivisible, {{given, "--tp or --token-alignment"}}) ||
      (tp == 1 && alignment == 1)) {
    return;
  }
  const int64_t shards = check.batch().shard.count;
  const int64_t total = shards * check.batch().width;
  const int64_t ranks = std::max(settings.integer(options::cp), shards);
  // The divisors are tried one after the other, since their product may overflow.
  const bool aligned = total % ranks == 0 && total / ranks % alignment == 0;
  if (total % tp == 0 && aligned) {
    return;
  }
  const std::string needs =
      total % tp != 0 ? fmt::format("tp {0} needs a multiple of {0}", tp)
                      : fmt::format("an alignment of {0} on {1} needs a multiple of {0} × {2}",
                                    alignment, counted(ranks, "CP rank"), ranks);
  Finding& finding = check.add(rules::totalDivisible, {},
                               fmt::format("a row has {}{}, and {}", counted(total, "slot"),
                                           shards > 1 ? " on all ranks together" : "", needs));
  if (settings.isFrom(options::tp, Source::Dump)) {
    finding.severity = Severity::Warning;
    finding.message += ", if sequence parallelism is on";
  }
}

void checkSizes(Inspection& check) {
  // The rows of a dataset get their sizes from a collator.
  if (check.stored().chunk) {
    return;
  }
  const intake::Collated& batch = check.batch();
  checkMaxSeqlens(check, batch.offsets);
  const intake::Trainer* trainer = check.stored().trainer;
  if (batch.offsets && batch.dialect->readsPlainMaxSeqlen &&
      (trainer == nullptr || trainer->readsPlainMaxSeqlen)) {
    checkAttentionKeys(check, *batch.offsets);
  }
  checkCpDivides(check);
  checkTotalDivides(check);
}

}  // namespace

Family sizeFamily() {
  return {Stage::Boundaries,
          {{&rules::maxSeqlen},
           {&rules::attentionKeys},
           {.rule = &rules::cpDivisible, .isCuredByPacking = true},
           {.rule = &rules::totalDivisible, .isCuredByPacking = true}},
          checkSizes};
}

}  // namespace batchscope::packing
