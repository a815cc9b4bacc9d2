#include "engine/packing/used_fields.h"

#include "engine/intake/roles.h"
#include "engine/packing/declarations.h"

namespace batchscope::packing {

std::vector<intake::TokenValues> rewardSignalsOf(const intake::Batch& batch,
                                                 const intake::Collated& collated) {
  if (collated.task.task != intake::Task::Rollout &&
      collated.task.task != intake::Task::Preference) {
    return {};
  }
  std::vector<intake::TokenValues> signals = intake::findTokenValues(batch, collated.fields);
  for (const intake::Field& field : batch.fields) {
    if (const Tensor* tensor = field.tensor(); collated.task.task == intake::Task::Preference &&
                                               tensor != nullptr && isFloat(tensor->dtype()) &&
                                               tensor->rank() == 1 && tensor->size() > 0 &&
                                               2 * tensor->size() == collated.fields.rows) {
      signals.push_back({.field = &field, .isOfRows = true});
    }
  }
  std::erase_if(signals, [](const intake::TokenValues& values) {
    const auto has = [name = values.field->roleName()](std::string_view word) {
      return name.find(word) != std::string_view::npos;
    };
    // TRL marks with NaN what a reward function skips, and what the sampler gave no number for.
    return has("per_func") || has("sampling_per_token") ||
           std::ranges::none_of(detail::words("advantage", "reward", "return", "score", "values",
                                              "ratio", "logp", "log_prob"),
                                has);
  });
  return signals;
}

std::vector<std::string> usedFieldsOf(const intake::Batch& batch,
                                      const intake::Collated& collated) {
  std::vector<const intake::Field*> used{
      batch.find(intake::roles::ids), batch.find(intake::roles::lossMask),
      batch.find(intake::roles::attentionMask), batch.find(intake::roles::positions),
      batch.find("seq_idx")};
  if (collated.dialect->usesPaddingMask) {
    used.push_back(batch.find("padding_mask"));
  }
  for (const intake::TokenValues& signal : rewardSignalsOf(batch, collated)) {
    used.push_back(signal.field);
  }
  if (collated.labels.kind == intake::LabelReading::Kind::Derived) {
    for (const std::string_view name : intake::roles::narrowingMasks) {
      used.push_back(batch.find(name));
    }
  }
  if (collated.task.task == intake::Task::Seq2seq) {
    used.push_back(batch.find("decoder_input_ids"));
    used.push_back(batch.find("decoder_attention_mask"));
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
    if (offsets->spans.isSummed) {
      std::ranges::move(batch.fieldsNamed(intake::roles::lengthNames), std::back_inserter(names));
    }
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
