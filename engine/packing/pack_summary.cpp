#include "engine/packing/pack_summary.h"

#include <fmt/core.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/packing/spans.h"
#include "engine/report/json.h"

namespace batchscope::packing {
namespace {

/// Writes all that a NeMo Automodel model is to be given, and what then reaches TransformerEngine.
/// An attention mask would override the offsets, cu_seqlens_padded selects another kernel path, and
/// max_seqlen_q or max_seqlen_kv are dropped unread.
void writeAttentionContract(JsonWriter& json, const PackSummary& summary) {
  json.key("model_keys").beginArray();
  for (const char* key : {"cu_seqlens", "max_seqlen", "position_ids", "qkv_format"}) {
    json.text(key);
  }
  json.endArray();

  json.key("attention").beginObject();
  json.key("qkv_format").text("thd");
  json.key("attn_mask_type").text("padding_causal");
  json.key("cu_seqlens_q").integers(summary.offsets);
  json.key("cu_seqlens_kv").integers(summary.offsets);
  json.key("max_seqlen_q").integer(summary.maxPaddedLength);
  json.key("max_seqlen_kv").integer(summary.maxPaddedLength);
  json.endObject();
}

}  // namespace

int64_t PackSummary::sequenceAt(int64_t slot) const {
  return stretchAt(offsets, slot);
}

std::vector<int64_t> PackSummary::paddedLengths() const {
  std::vector<int64_t> padded(sequenceCount());
  for (int64_t sequence = 0; sequence < sequenceCount(); ++sequence) {
    padded[sequence] = slotsOfSequence(sequence).size();
  }
  return padded;
}

std::string PackSummary::headline() const {
  const std::string kept = keptPads > 0 ? fmt::format(" ({})", counted(keptPads, "kept pad")) : "";
  return fmt::format("{} · {}{} · {} padding added", counted(sequenceCount(), "sequence"),
                     counted(tokens, "token"), kept, percentage(slotCount() - tokens, slotCount()));
}

std::string PackSummary::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("layout").text(isThd() ? "thd" : "bshd");
  json.key("seq_lens").integers(lengths);
  json.key("tokens").integer(tokens);
  json.key("slots").integer(slotCount());
  json.key("pairs_thd").integer(thdPairs);
  json.key("pairs_bshd").integer(bshdPairs);
  if (isThd()) {
    json.key("seq_lens_padded").integers(paddedLengths());
    writeAttentionContract(json, *this);
  }
  writeFindings(json, findings);
  return json.finish();
}

}  // namespace batchscope::packing
