#include "engine/packing/lookalikes.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/intake/likeness.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "engine/packing/declarations.h"
#include "engine/packing/used_fields.h"

namespace batchscope::packing {
namespace {

bool isNamedWith(const intake::Field& field, std::initializer_list<std::string_view> words) {
  const std::string name = lowerCase(field.roleName());
  return std::ranges::any_of(
      words, [&name](std::string_view word) { return name.find(word) != std::string::npos; });
}

/// Returns whether a name says that a tensor holds other ids, such as those of a reference model or
/// of a rejected answer. They echo the ids without being labels.
bool namesOtherIds(const intake::Field& field) {
  return !isNamedWith(field, {"label", "target"}) &&
         isNamedWith(field, {"input", "ids", "token", "seq", "prompt", "chosen", "rejected",
                             "negative", "response"});
}

/// Returns whether a name says that a tensor counts something else than tokens.
bool namesOtherCount(const intake::Field& field) {
  return !isNamedWith(field, {"pos", "seq", "offset"}) &&
         isNamedWith(field, {"word", "indices", "index", "idx", "frame", "time"});
}

bool countsLikeOffsets(const Context& context, const intake::Collated& batch,
                       const Tensor& tensor) {
  const Shape shape = intake::asRows(tensor.shape());
  if (shape.size() != 2 || shape[0] != 1 || shape[1] < 3 || shape[1] >= batch.slotCount()) {
    return false;
  }
  const HostArray<int64_t> values = context.integersOnHost(tensor);
  return values[0] == 0 && values[values.size() - 1] == batch.slotCount() &&
         std::ranges::is_sorted(values) && !std::ranges::equal(values, batch.spanOffsets);
}

/// Returns the empty role that an unused tensor looks like, with the evidence. The role is empty if
/// there is none.
Lookalike suggestRole(const Context& context, const intake::Batch& stored,
                      const intake::Collated& batch, const intake::Field& field) {
  const Tensor& tensor = *field.tensor();
  if (batch.fields.ids == nullptr) {
    const intake::Field* labels = stored.find(intake::roles::labels);
    const bool isEchoed = labels != nullptr && batch.fields.fits(field) &&
                          !isNamedWith(field, {"decoder"}) &&
                          intake::likenessOf(context, *labels->tensor(), tensor).echoOffset();
    return isEchoed ? Lookalike{.role = "input_ids", .evidence = "is what the labels echo"}
                    : Lookalike();
  }
  if (!batch.fields.fits(field)) {
    if (batch.offsets || textOffsetsRole.goesBy(field.name) || namesOtherCount(field) ||
        !countsLikeOffsets(context, batch, tensor)) {
      return {};
    }
    // The name of the offsets also says whether the labels are expected to be shifted.
    return {.role = batch.labels.shift() == 1 ? "cu_seqlens" : "cu_seq_lens_q",
            .evidence = "rises like offsets"};
  }

  using Kind = intake::LabelReading::Kind;
  const bool lacksLabels = batch.labels.kind == Kind::Absent ||
                           batch.labels.kind == Kind::Derived || !stored.foreignLabels.empty();
  const bool lacksPositions = stored.find(intake::roles::positions) == nullptr &&
                              field.roleName() != "cache_position" && !namesOtherCount(field);
  if (!lacksLabels && !lacksPositions) {
    return {};
  }
  const intake::Likeness likeness =
      intake::likenessOf(context, tensor, *batch.fields.ids->tensor());
  if (const std::optional<int64_t> offset = likeness.echoOffset()) {
    return lacksLabels && !namesOtherIds(field)
               ? Lookalike{.role = offset == 1 ? "shift_labels" : "labels",
                           .evidence = "echoes the ids, as labels do"}
               : Lookalike();
  }
  return lacksPositions && likeness.countsLikePositions()
             ? Lookalike{.role = "position_ids", .evidence = "counts like positions"}
             : Lookalike();
}

}  // namespace

std::string Lookalike::text() const {
  return fmt::format("{} {}, and was not judged. If that is its role, give --map {}", origin,
                     evidence, shellQuoted(mapping));
}

std::vector<Lookalike> findLookalikes(const Context& context, const intake::Batch& stored,
                                      const intake::Collated& batch) {
  const std::vector<std::string> used = usedFieldsOf(stored, batch);
  std::vector<Lookalike> found;
  for (const intake::Field& field : stored.fields) {
    if (field.tensor() == nullptr || !isInteger(field.tensor()->dtype()) ||
        field.tensor()->dtype() == DType::Bool || field.form != Entry::Form::Data ||
        std::ranges::count(used, field.name) > 0 ||
        std::ranges::count(stored.defects, field.origin, &intake::Defect::origin) > 0) {
      continue;
    }
    Lookalike tensor = suggestRole(context, stored, batch, field);
    if (tensor.role.empty() || std::ranges::count(found, tensor.role, &Lookalike::role) > 0) {
      continue;
    }
    // The name within the batch maps the tensor in every batch of the dump.
    const bool hasOwnName = !field.name.starts_with('#') && field.origin.ends_with(field.name);
    tensor.origin = field.origin;
    tensor.mapping = fmt::format("{}={}", tensor.role, hasOwnName ? field.name : field.origin);
    found.push_back(std::move(tensor));
  }
  return found;
}

}  // namespace batchscope::packing
