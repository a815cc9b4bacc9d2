#include "engine/packing/offset_rules.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"

namespace batchscope::packing {
namespace {

using intake::Dialect;
using intake::Field;
using intake::OffsetRow;
using intake::OffsetTensor;

/// The entries of an offset tensor that break a rule.
class BadEntries {
 public:
  BadEntries(Inspection& check, const OffsetTensor& tensor) : check_(check), tensor_(tensor) {}

  /// `column` is the slot of the row at which views mark it. `describe` is called for the first.
  template <class Describe>
  void add(int64_t row, int64_t entry, int64_t column, const Describe& describe) {
    if (count_++ == 0) {
      row_ = row;
      entry_ = entry;
      std::tie(seen_, remark_) = describe();
    }
    const intake::Collated& batch = check_.batch();
    if (batch.slotCount() > 0) {
      slots_.insert(row * batch.width + std::clamp<int64_t>(column, 0, batch.width - 1));
    }
  }

  /// Null if there are none.
  Finding* report(const Rule& rule) const {
    if (count_ == 0) {
      return nullptr;
    }
    const std::string& name = tensor_.field->origin;
    const std::string row = tensor_.rowCount > 1 ? fmt::format(" in row {}", row_) : "";
    const std::string others =
        count_ > 1 ? fmt::format(" ({} more like it)", grouped(count_ - 1)) : "";
    Finding& finding = check_.add(rule, name, fmt::format("{}{} {}{}", name, row, seen_, others));
    finding.count = count_;
    finding.row = row_;
    finding.index = entry_;
    finding.offenders = HostArray<int64_t>::copyOf(slots_);
    if (!tensor_.row(row_).empty()) {
      finding.excerpt = excerptOfOffsets(name, tensor_.row(row_), entry_, remark_);
    }
    return &finding;
  }

 private:
  Inspection& check_;
  const OffsetTensor& tensor_;
  int64_t count_ = 0;
  int64_t row_ = 0;
  int64_t entry_ = 0;
  std::string seen_;
  std::string remark_;
  std::set<int64_t> slots_;
};

void reportShape(Inspection& check, const Field& field, std::string_view expected) {
  check.add(rules::shape, field.origin,
            fmt::format("{} has the shape {}, where {} was expected", field.origin,
                        shapeText(field.tensor()->shape()), expected));
}

void checkShapesOfOffsets(Inspection& check, const intake::Offsets& offsets) {
  const int64_t rows = check.batch().fields.rows;
  for (const OffsetTensor* tensor : offsets.all()) {
    if (tensor->rowCount == 0) {
      reportShape(check, *tensor->field,
                  rows == 1
                      ? "one row of offsets"
                      : fmt::format("one row of offsets, or one for each of the {} rows,", rows));
    } else if (tensor->rowCount != offsets.spans.rowCount) {
      reportShape(check, *tensor->field, "as many rows as in " + offsets.spans.field->origin);
    }
  }
}

void checkOrderOf(Inspection& check, const OffsetTensor& tensor) {
  BadEntries bad(check, tensor);
  for (int64_t row = 0; row < tensor.rowCount; ++row) {
    const OffsetRow entries = tensor.row(row);
    if (entries.size() < 2) {
      bad.add(row, 0, 0, [&] {
        return std::pair{fmt::format("has {}, where 0 and an end were expected",
                                     counted(std::ssize(entries), "offset")),
                         "expected one more"};
      });
    } else if (entries[0] != 0) {
      bad.add(row, 0, entries[0], [&] {
        return std::pair{fmt::format("starts at {}, and not at 0", entries[0]), "expected 0"};
      });
    }
    for (int64_t entry = 1; entry < std::ssize(entries); ++entry) {
      if (entries[entry] < entries[entry - 1]) {
        bad.add(row, entry, entries[entry], [&] {
          return std::pair{fmt::format("falls from {} to {} at entry {}, and must never fall",
                                       entries[entry - 1], entries[entry], entry),
                           fmt::format("expected {} or more", entries[entry - 1])};
        });
      }
    }
  }
  bad.report(rules::cuOrder);
}

int64_t largestStep(OffsetRow entries) {
  int64_t largest = 0;
  for (size_t entry = 1; entry < entries.size(); ++entry) {
    largest = std::max(largest, intake::stepTo(entries, entry));
  }
  return largest;
}

void checkMaxSeqlen(Inspection& check, const Field& field, const OffsetTensor& offsets) {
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
  std::vector<Field> fields;
  for (const char* name :
       {"max_seqlen", "max_seqlen_q", "max_seqlen_kv", "max_length_q", "max_length_k"}) {
    if (std::optional<Field> field = check.stored().findNumbers(name)) {
      fields.push_back(std::move(*field));
    }
  }
  if (check.canRun(rules::maxSeqlen, {check.offsets(), {!fields.empty(), "max_seqlen"}}) &&
      offsets) {
    for (const Field& field : fields) {
      checkMaxSeqlen(check, field, offsets->real ? *offsets->real : offsets->spans);
    }
  }
}

void checkAttentionKeys(Inspection& check, const intake::Offsets& offsets) {
  const intake::Batch& stored = check.stored();
  std::optional<Field> unread = stored.findNumbers("max_seqlen_q");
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

void checkSpansDivide(Inspection& check, const OffsetTensor& spans, int64_t unit) {
  BadEntries bad(check, spans);
  for (int64_t row = 0; row < spans.rowCount; ++row) {
    const OffsetRow entries = spans.row(row);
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
  if (!check.canRun(rules::cpDivisible, {{check.settings().has(options::cp), "--cp"}}) || cp == 1) {
    return;
  }
  if (batch.offsets) {
    checkSpansDivide(check, batch.offsets->spans, 2 * cp);
  } else if (batch.shard.count == 1 && batch.width % (2 * cp) != 0) {
    check.add(rules::cpDivisible, {},
              fmt::format("a row has {}, and cp {} needs a multiple of {}",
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
  // One divisor after the other, since their product may overflow.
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

}  // namespace

void checkShapes(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const intake::Batch& stored = check.stored();
  if (batch.labels.kind == intake::LabelReading::Kind::NotAligned) {
    check.add(rules::labelsNotAligned, batch.labels.origin,
              "labels not aligned with the ids: " + batch.labels.why);
  }
  if (batch.dialect == Dialect::Padded) {
    return;
  }

  const bool misfit = batch.labels.kind == intake::LabelReading::Kind::Misfit;
  for (const Field* field : {misfit ? stored.find(intake::roles::labels) : nullptr,
                             stored.find(intake::roles::lossMask), stored.find("seq_idx")}) {
    if (field != nullptr && !batch.fields.fits(*field)) {
      reportShape(check, *field, shapeText({batch.fields.rows, batch.fields.width}));
    }
  }
  if (const Field* positions = stored.find(intake::roles::positions)) {
    const auto isWidth = [&](int64_t length) {
      return length == batch.fields.width || length == batch.width;
    };
    if (std::ranges::none_of(positions->tensor()->shape(), isWidth)) {
      reportShape(check, *positions, fmt::format("an axis of length {}", batch.fields.width));
    }
  }
  if (batch.offsets) {
    checkShapesOfOffsets(check, *batch.offsets);
  }
}

void checkOffsetOrder(Inspection& check) {
  const std::optional<intake::Offsets>& offsets = check.batch().offsets;
  check.canRun(rules::cuDtype, {check.offsets()});
  check.canRun(rules::cuOrder, {check.offsets()});
  if (!offsets) {
    return;
  }
  for (const OffsetTensor* each : offsets->all()) {
    const Tensor& tensor = *each->field->tensor();
    if (tensor.dtype() != DType::Int32 && !tensor.isPlainList()) {
      check.add(rules::cuDtype, each->field->origin,
                fmt::format("{} is {}, where int32 was expected", each->field->origin,
                            nameOf(tensor.dtype())));
    }
    checkOrderOf(check, *each);
  }
}

void checkOffsetEnds(Inspection& check) {
  const intake::Collated& batch = check.batch();
  check.canRun(rules::cuEnd, {check.offsets()});
  if (!batch.offsets || batch.shard.count > 1) {
    return;
  }
  const OffsetTensor& spans = batch.offsets->spans;
  BadEntries bad(check, spans);
  bool overshoots = false;
  for (int64_t row = 0; row < spans.rowCount; ++row) {
    const int64_t last = spans.row(row).back();
    overshoots = overshoots || last > batch.width;
    if (last != batch.width) {
      bad.add(row, std::ssize(spans.row(row)) - 1, last, [&] {
        return std::pair{
            fmt::format("ends at {}, but the row has {}", last, counted(batch.width, "slot")),
            fmt::format("expected {}", batch.width)};
      });
    }
  }
  if (Finding* finding = bad.report(rules::cuEnd)) {
    finding->severity = overshoots ? Severity::Error : Severity::Warning;
  }
}

void checkSizes(Inspection& check) {
  const intake::Collated& batch = check.batch();
  checkMaxSeqlens(check, batch.offsets);
  if (batch.offsets && batch.dialect == Dialect::NemoThd) {
    checkAttentionKeys(check, *batch.offsets);
  }
  checkCpDivides(check);
  checkTotalDivides(check);
}

}  // namespace batchscope::packing
