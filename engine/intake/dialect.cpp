#include "engine/intake/dialect.h"

#include <algorithm>
#include <array>

#include "engine/core/error.h"
#include "engine/core/options.h"

namespace batchscope::intake {
namespace {

constexpr std::array<std::string_view, 7> dialectNeeds{
    "cu_seqlens_q",      "cu_seqlens",   "cu_seqlens", "cu_seq_lens_q or seq_idx",
    "an attention_mask", "position_ids", "nothing"};

bool isPossible(Dialect dialect, const Batch& batch, const SlotFields& fields) {
  switch (dialect) {
    case Dialect::Megatron:
      return batch.find("cu_seqlens_q") != nullptr;
    case Dialect::NemoSft:
    case Dialect::NemoThd:
      return batch.find("cu_seqlens") != nullptr;
    case Dialect::HfFlatten:
      return batch.find("cu_seq_lens_q") != nullptr || fields.seqIdx != nullptr;
    case Dialect::SegmentMask:
      return fields.mask != nullptr;
    case Dialect::PositionIds:
      return fields.positions != nullptr || fields.axisPositions != nullptr;
    case Dialect::Padded:
      break;
  }
  return true;
}

bool showsItsSign(Dialect dialect, const Batch& batch, DialectSigns signs) {
  switch (dialect) {
    case Dialect::NemoSft:
      return batch.findNumbers("cu_seqlens_argmin") || batch.find("cu_seqlens_unpadded") != nullptr;
    case Dialect::SegmentMask:
      return signs.maskNumbersSegments;
    case Dialect::PositionIds:
      return signs.positionsReset;
    default:
      return true;
  }
}

}  // namespace

std::string_view nameOf(Dialect dialect) {
  return options::dialect.choices[static_cast<size_t>(dialect)];
}

std::vector<Dialect> possibleDialects(const Batch& batch, const SlotFields& fields) {
  std::vector<Dialect> possible;
  for (size_t index = 0; index < dialectNeeds.size(); ++index) {
    if (const auto dialect = static_cast<Dialect>(index); isPossible(dialect, batch, fields)) {
      possible.push_back(dialect);
    }
  }
  return possible;
}

Dialect detectDialect(const Batch& batch, const SlotFields& fields, DialectSigns signs) {
  for (const Dialect dialect : possibleDialects(batch, fields)) {
    if (showsItsSign(dialect, batch, signs)) {
      return dialect;
    }
  }
  return Dialect::Padded;
}

Dialect chooseDialect(const Batch& batch, const SlotFields& fields, Dialect detected) {
  if (!batch.settings.has(options::dialect)) {
    return detected;
  }
  const std::span<const std::string_view> names = options::dialect.choices;
  const auto index =
      std::ranges::find(names, batch.settings.text(options::dialect)) - names.begin();
  const auto dialect = static_cast<Dialect>(index);
  if (!isPossible(dialect, batch, fields)) {
    fail("--dialect {} needs {}, and this batch reads as {}. Leave --dialect out, or use --map.",
         nameOf(dialect), dialectNeeds.at(index), nameOf(detected));
  }
  return dialect;
}

}  // namespace batchscope::intake
