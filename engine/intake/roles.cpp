#include "engine/intake/roles.h"

#include <algorithm>

namespace batchscope::intake::roles {
namespace {

using options::detail::words;

constexpr auto otherSlotNames = words("seq_idx", "padding_mask");
constexpr auto otherOffsetNames =
    words("cu_seqlens_q_padded", "cu_seqlens_kv", "cu_seqlens_kv_padded", "cu_seqlens_padded",
          "cu_seqlens_unpadded", "cu_seq_lens_k", "cu_seq_lens_q_padded");
constexpr auto signNames = words(
    "seq_lens", "seq_lengths", "segment_ids", "tool_mask", "seq_lens_padded", "cu_seqlens_argmin",
    "cu_seqlens_unpadded_argmin", "decoder_input_ids", "decoder_attention_mask");
constexpr auto partNames = words(
    "prompt_input_ids", "prompt_ids", "prompt_attention_mask", "prompt_mask", "chosen_input_ids",
    "chosen_ids", "chosen_attention_mask", "chosen_mask", "chosen_labels", "rejected_input_ids",
    "rejected_ids", "rejected_attention_mask", "rejected_mask", "rejected_labels",
    "completion_input_ids", "completion_ids", "completion_attention_mask", "completion_labels");

}  // namespace

bool isOfSlots(std::string_view name) {
  return ids.goesBy(name) || labels.goesBy(name) || trainedMask.goesBy(name) ||
         attentionMask.goesBy(name) || positions.goesBy(name) ||
         std::ranges::count(otherSlotNames, name) > 0;
}

bool isOfSlotsOrOffsets(std::string_view name) {
  return isOfSlots(name) || offsets.goesBy(name) || std::ranges::count(otherOffsetNames, name) > 0;
}

std::vector<std::string_view> allNames() {
  std::vector<std::string_view> all;
  for (const std::span<const std::string_view> some :
       std::initializer_list<std::span<const std::string_view>>{
           ids.names, labels.names, trainedMask.names, attentionMask.names, positions.names,
           offsets.names, otherSlotNames, otherOffsetNames, signNames, partNames}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  for (const Option* option : options::storedInDumps()) {
    all.insert(all.end(), option->dumpNames.begin(), option->dumpNames.end());
  }
  return all;
}

}  // namespace batchscope::intake::roles
