#include "engine/packing/used_fields.h"

#include "engine/intake/roles.h"
#include "engine/packing/declarations.h"

namespace batchscope::packing {

std::vector<std::string> usedFieldsOf(const intake::Batch& batch,
                                      const intake::Collated& collated) {
  std::vector<const intake::Field*> used{
      batch.find(intake::roles::ids), batch.find(intake::roles::lossMask),
      batch.find(intake::roles::attentionMask), batch.find(intake::roles::positions),
      batch.find("seq_idx")};
  if (collated.dialect->usesPaddingMask) {
    used.push_back(batch.find("padding_mask"));
  }
  std::vector<std::string> names;
  if (const std::optional<intake::Offsets>& offsets = collated.offsets) {
    for (const intake::OffsetTensor* tensor : offsets->all()) {
      used.push_back(tensor->field);
    }
    for (const std::optional<intake::LengthList>* list :
         {&offsets->seqLens, &offsets->seqLensPadded}) {
      used.push_back(*list ? (*list)->field : nullptr);
    }
    names = batch.fieldsNamed(detail::maximumNames);
    std::ranges::move(
        batch.fieldsNamed(detail::words("cu_seqlens_argmin", "cu_seqlens_unpadded_argmin")),
        std::back_inserter(names));
  }
  for (const intake::Field& field : batch.fields) {
    if (field.origin == collated.labels.origin || std::ranges::count(used, &field) > 0) {
      names.push_back(field.name);
    }
  }
  return names;
}

}  // namespace batchscope::packing
