// The rules on what a check would otherwise pass over in silence.

#include <algorithm>

#include "engine/core/text.h"
#include "engine/intake/likeness.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "engine/packing/declarations.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "engine/packing/used_fields.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule unusable{
    .id = "packing.unusable",
    .severity = Severity::Error,
    .when =
        "Ids, labels, a mask, positions, offsets or a whole sample are there, but cannot be read "
        "as such.",
    .why = "What cannot be read is not checked, and a trainer may fail on it or drop it.",
    .advice = "Correct the value that is named, or dump a plain tensor in its place.",
};

constexpr Rule empty{
    .id = "packing.empty",
    .severity = Severity::Error,
    .when = "The batch has no tokens: no rows, no columns, or nothing but padding.",
    .why = "A step on it learns nothing, and its mean loss is NaN.",
    .advice = "Look for a filter that drops every sample, and for a mask that is all 0.",
};

constexpr Rule unjudged{
    .id = "packing.unjudged",
    .when =
        "An unused tensor looks like the labels, positions or offsets that the batch lacks, or one "
        "of those is in a form that only its trainer can read.",
    .why = "No rule has looked at that tensor, so a fault in it would pass.",
    .advice =
        "Give the tensor its role with --map, or under Roles in the window. Dump an object as a "
        "plain tensor.",
};

}  // namespace rules

namespace {

/// Adds one finding for all odd samples, since a file of them may have millions.
void reportOddSamples(const std::vector<intake::Defect>& defects, Collector& collector) {
  std::vector<const intake::Defect*> odd;
  std::vector<std::string> places;
  for (const intake::Defect& defect : defects) {
    if (defect.row) {
      odd.push_back(&defect);
      places.push_back(defect.origin);
    }
  }
  if (odd.empty()) {
    return;
  }
  std::string message = odd.front()->text();
  if (odd.size() > 1) {
    message += fmt::format(". Also odd: {}", listed({places.begin() + 1, places.end()}));
  }
  Finding& finding = collector.add(rules::unusable, {}, std::move(message));
  finding.count = std::ssize(odd);
  finding.row = odd.front()->row;
}

void checkEmptiness(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const intake::Field* mask = batch.fields.mask;
  if (batch.slotCount() == 0) {
    check.add(rules::empty, {},
              fmt::format("the batch has {} of {}, where tokens were expected",
                          counted(batch.rows, "row"), counted(batch.width, "slot")));
  } else if (batch.sequences.count() == 0 && !batch.offsets) {
    check.add(rules::empty, mask != nullptr ? mask->origin : "",
              fmt::format("all {} are padding{}, where tokens were expected",
                          counted(batch.slotCount(), "slot"),
                          mask != nullptr ? " by " + mask->origin : ""));
  }
}

/// Returns whether a name says that a tensor holds other ids, such as those of a reference model or
/// of a rejected answer. They echo the ids without being labels.
bool namesOtherIds(const intake::Field& field) {
  const std::string name = lowerCase(field.roleName());
  const auto has = [&name](std::string_view word) { return name.find(word) != std::string::npos; };
  return !has("label") && !has("target") &&
         (has("input") || has("ids") || has("token") || has("seq") || has("prompt"));
}

bool countsLikeOffsets(const Inspection& check, const Tensor& tensor) {
  const intake::Collated& batch = check.batch();
  const Shape shape = intake::asRows(tensor.shape());
  if (shape.size() != 2 || shape[0] != 1 || shape[1] < 3 || shape[1] >= batch.slotCount()) {
    return false;
  }
  const HostArray<int64_t> values = check.context().integersOnHost(tensor);
  return values[0] == 0 && values[values.size() - 1] == batch.slotCount() &&
         std::ranges::is_sorted(values) && !std::ranges::equal(values, batch.spanOffsets);
}

struct Suggestion {
  std::string_view role;
  std::string_view evidence;
};

/// Returns the empty role that an unused tensor looks like, if there is one.
std::optional<Suggestion> suggestRole(const Inspection& check, const intake::Field& field) {
  const intake::Collated& batch = check.batch();
  const Tensor& tensor = *field.tensor();
  if (!batch.fields.fits(field)) {
    if (batch.offsets || textOffsetsRole.goesBy(field.name) || !countsLikeOffsets(check, tensor)) {
      return std::nullopt;
    }
    // The name of the offsets also says whether the labels are expected to be shifted.
    return Suggestion{batch.labels.shift() == 1 ? "cu_seqlens" : "cu_seq_lens_q",
                      "rises like offsets"};
  }

  using Kind = intake::LabelReading::Kind;
  const bool lacksLabels = batch.labels.kind == Kind::Absent ||
                           batch.labels.kind == Kind::Derived ||
                           !check.stored().foreignLabels.empty();
  const bool lacksPositions = check.stored().find(intake::roles::positions) == nullptr &&
                              field.roleName() != "cache_position";
  if (!lacksLabels && !lacksPositions) {
    return std::nullopt;
  }
  const intake::Likeness likeness =
      intake::likenessOf(check.context(), tensor, *batch.fields.ids->tensor());
  if (const std::optional<int64_t> offset = likeness.echoOffset()) {
    return lacksLabels && !namesOtherIds(field)
               ? std::optional(Suggestion{offset == 1 ? "shift_labels" : "labels",
                                          "echoes the ids, as labels do"})
               : std::nullopt;
  }
  return lacksPositions && likeness.countsLikePositions()
             ? std::optional(Suggestion{"position_ids", "counts like positions"})
             : std::nullopt;
}

void checkUnjudged(Inspection& check) {
  if (check.batch().fields.ids == nullptr) {
    return;
  }
  const std::vector<std::string> used = usedFieldsOf(check.stored(), check.batch());
  std::vector<std::string_view> suggested;
  for (const intake::Field& field : check.stored().fields) {
    if (field.tensor() == nullptr || !isInteger(field.tensor()->dtype()) ||
        field.tensor()->dtype() == DType::Bool || field.form != Entry::Form::Data ||
        std::ranges::count(used, field.name) > 0 ||
        std::ranges::count(check.stored().defects, field.origin, &intake::Defect::origin) > 0) {
      continue;
    }
    const std::optional<Suggestion> suggestion = suggestRole(check, field);
    if (!suggestion || std::ranges::count(suggested, suggestion->role) > 0) {
      continue;
    }
    suggested.push_back(suggestion->role);
    // The name within the batch maps the tensor in every batch of the dump.
    const std::string_view source =
        field.name.starts_with('#') || !field.origin.ends_with(field.name) ? field.origin
                                                                           : field.name;
    const std::string mapping = fmt::format("{}={}", suggestion->role, source);
    check
        .add(rules::unjudged, field.origin,
             fmt::format("{} {}, and was not judged. If that is its role, give --map {}",
                         field.origin, suggestion->evidence, shellQuoted(mapping)))
        .cure = Cure{fmt::format("Read it as {}", suggestion->role), &options::map, mapping};
  }
}

void checkUnread(Inspection& check) {
  reportDefects(check.stored(), check);
  checkEmptiness(check);
  checkUnjudged(check);
}

}  // namespace

void reportDefects(const intake::Batch& batch, Collector& collector) {
  reportOddSamples(batch.defects, collector);
  for (const intake::Defect& defect : batch.defects) {
    if (!defect.row) {
      collector.add(defect.isCertain ? rules::unusable : rules::unjudged, defect.origin,
                    defect.problem);
    }
  }
}

Family unreadFamily() {
  return {Stage::Shapes, {{&rules::unusable}, {&rules::empty}, {&rules::unjudged}}, checkUnread};
}

}  // namespace batchscope::packing
