#include "engine/intake/labels.h"

#include <array>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/intake/likeness.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::intake {
namespace {

using Kind = LabelReading::Kind;

void expect(LabelReading& reading, int64_t expected, std::string because, bool isStated = false) {
  reading.expected = expected;
  reading.because = std::move(because);
  reading.isStated = isStated;
}

/// Decides whether the labels are expected to be shifted. `labels` is null if there are none to go
/// by.
void chooseConvention(LabelReading& reading, const Batch& batch, const Dialect& dialect,
                      const Field* labels) {
  const Field* ids = batch.find(roles::ids);
  if (batch.settings.has(options::labels)) {
    expect(reading, batch.settings.text(options::labels) == "shifted" ? 1 : 0, "--labels says so",
           true);
  } else if (labels != nullptr && labels->pairing != Pairing::None) {
    expect(reading, 1, "they are the y of an (x, y) pair", labels->pairing == Pairing::Keyed);
  } else if (labels != nullptr && names::endsIn(labels->name, "shift_labels")) {
    expect(reading, 1, "they are named shift_labels", true);
  } else if (dialect.shiftsLabels) {
    expect(reading, 1, fmt::format("{} batches hold them so", dialect.name));
  } else if (ids != nullptr && names::endsIn(ids->name, "tokens")) {
    expect(reading, 1, "the ids are named tokens, as in Megatron");
  } else if (batch.find("seq_lens_padded") != nullptr) {
    expect(reading, 1, "the batch has seq_lens_padded, as in NeMo");
  } else {
    expect(reading, 0, "a causal transformers model shifts them itself");
  }
}

/// Returns the origin of labels that are left out for being ragged, if they come before any that
/// are not. Otherwise it returns an empty text.
std::string raggedLabelsOf(const Batch& batch, const Field* stored) {
  for (const std::string_view name : roles::labels.names) {
    if (stored != nullptr && (stored->isMapped || names::endsIn(stored->name, name))) {
      break;
    }
    if (const RaggedRows rows = batch.findRagged(name); !rows.empty()) {
      return std::string(names::parentOf(rows.front()->origin));
    }
  }
  return {};
}

/// Returns whether floats of the ids' shape copy the ids, or are all ignored, as labels do that a
/// data frame or a cast has turned into floats.
bool areTokensAsFloats(const Context& context, const Tensor& labels, const Tensor& ids) {
  constexpr int64_t usualIgnoreIndex = -100;
  return likenessOf(context, labels, ids).echoOffset() ||
         reduce(context.device, context.loadWholeNumbers(labels), Reduction::Max) ==
             usualIgnoreIndex;
}

/// Returns whether labels of another shape than the ids are a copy of them all the same, which was
/// cut, padded, flattened or transposed.
bool areMeantForSlots(const Context& context, const Tensor& labels, const Tensor& ids) {
  const Shape rows = asRows(ids.shape());
  if (labels.size() == ids.size() && rows[1] > 1) {
    return true;
  }
  return (labels.rank() == 2 || (labels.rank() == 1 && labels.size() != rows[0])) &&
         nearlyCopiesIds(context, labels, ids);
}

/// Says why the labels cannot be aligned with the ids, or returns an empty text if they may be.
std::string whyNotAligned(const Context& context, const Batch& batch, const SlotFields& fields,
                          const Dialect& dialect, const Field& labels) {
  const Tensor& tensor = *labels.tensor();
  const Tensor& ids = *fields.ids->tensor();
  if (isFloat(tensor.dtype()) && tensor.size() > 0 &&
      !(fields.fits(labels) && areTokensAsFloats(context, tensor, ids))) {
    return fmt::format("they are {}, as for a regression", nameOf(tensor.dtype()));
  }
  if (batch.has("decoder_input_ids") || batch.has("decoder_attention_mask")) {
    return "the batch has decoder inputs, as for a seq2seq model";
  }
  if (!fields.fits(labels) &&
      (!dialect.isPacked || tensor.size() <= fields.rows * fields.width / 2) &&
      !areMeantForSlots(context, tensor, ids)) {
    return fmt::format("they have the shape {}, and the ids {}", shapeText(tensor.shape()),
                       shapeText(fields.ids->tensor()->shape()));
  }
  return {};
}

FoundLabels deriveFromMask(const Context& context, const Batch& batch, const Field& mask,
                           Span<const int64_t> ids) {
  FoundLabels found{{.kind = Kind::Derived, .origin = mask.origin}};
  expect(found.reading, 0, "they are derived from a mask");
  found.values = deriveLabels(context.device, ids, context.loadWholeNumbers(*mask.tensor()),
                              batch.settings.integer(options::ignoreIndex));
  return found;
}

}  // namespace

int64_t LabelReading::shift() const {
  if (!offset) {
    return expected;
  }
  return *offset >= 1 ? 1 : 0;
}

LabelReading notAligned(const Batch& batch, const Dialect& dialect, std::string origin,
                        std::string why) {
  LabelReading reading{
      .kind = Kind::NotAligned, .origin = std::move(origin), .why = std::move(why)};
  chooseConvention(reading, batch, dialect, nullptr);
  return reading;
}

std::optional<Field> maskToDeriveLabels(const Context& context, const Batch& batch,
                                        const Shape& idsShape) {
  const Shape whole = asRows(idsShape);
  for (const std::string_view name : roles::trainedMask.names) {
    const Field* field = batch.find(name);
    if (field == nullptr) {
      continue;
    }
    const Shape shape = asRows(field->tensor()->shape());
    if (shape == whole) {
      return *field;
    }
    const bool coversLastColumns =
        !batch.wasRagged && !(name == "loss_mask" && batch.find(roles::offsets) != nullptr) &&
        shape.size() == 2 && shape[0] == whole[0] && shape[1] < whole[1];
    if (coversLastColumns) {
      Device& device = context.device;
      const Buffer<const int64_t> widened =
          fillRows(device, evenRows(device, shape[0], shape[1]),
                   context.loadWholeNumbers(*field->tensor()), whole[1], 0, whole[1] - shape[1]);
      return field->replacedBy(field->name,
                               Tensor(DType::Int64, idsShape, widened.download(device)));
    }
  }
  return std::nullopt;
}

FoundLabels findLabels(const Context& context, const Batch& batch, const SlotFields& fields,
                       const Dialect& dialect, Span<const int64_t> ids) {
  const Field* stored = batch.find(roles::labels);
  if (fields.ids != nullptr) {
    const auto isOfLabels = [](const Defect& defect) {
      return !defect.row && roles::labels.goesBy(defect.origin);
    };
    if (const auto defect = std::ranges::find_if(batch.defects, isOfLabels);
        defect != batch.defects.end()) {
      FoundLabels found{{.kind = Kind::Unusable, .origin = defect->origin}};
      chooseConvention(found.reading, batch, dialect, nullptr);
      return found;
    }
    if (std::string ragged = raggedLabelsOf(batch, stored); !ragged.empty()) {
      return {notAligned(batch, dialect, std::move(ragged), "their rows have other lengths")};
    }
    if (stored == nullptr) {
      if (const auto mask = maskToDeriveLabels(context, batch, fields.ids->tensor()->shape())) {
        return deriveFromMask(context, batch, *mask, ids);
      }
      if (!batch.foreignLabels.empty()) {
        return {notAligned(batch, dialect, batch.foreignLabels, "they are no tensor of numbers")};
      }
    } else if (std::string why = whyNotAligned(context, batch, fields, dialect, *stored);
               !why.empty()) {
      return {notAligned(batch, dialect, stored->origin, std::move(why))};
    }
  }

  FoundLabels found;
  chooseConvention(found.reading, batch, dialect, stored);
  if (stored != nullptr) {
    found.reading.origin = stored->origin;
    found.reading.kind = fields.fits(*stored) ? Kind::Stored : Kind::Misfit;
    if (found.reading.exist()) {
      found.values = context.loadWholeNumbers(*stored->tensor());
    }
  }
  return found;
}

bool voteOnOffset(Device& device, const SlotTensors& tensors, const SpanLayout& layout,
                  Span<const uint8_t> facts, LabelReading& reading) {
  if (tensors.ids.empty() || tensors.labels.empty()) {
    return true;
  }
  const Buffer<const uint8_t> votes = voteOnShift(device, tensors, layout, facts);
  reading.voters = countMarked(device, votes, Vote::Voter);
  if (reading.voters < leastVoters) {
    return true;
  }

  constexpr std::array<uint8_t, 4> voteForOffset{Vote::Previous, Vote::Same, Vote::Next,
                                                 Vote::AfterNext};
  reading.agreeing = 0;
  for (const int64_t offset : {reading.expected, 1 - reading.expected, int64_t{2}, int64_t{-1}}) {
    const int64_t count = countMarked(device, votes, voteForOffset.at(offset + 1));
    if (count > reading.agreeing && 2 * count > reading.voters) {
      reading.agreeing = count;
      reading.offset = offset;
    }
  }
  return reading.offset ||
         reduce(device, countMarkedInEach(device, layout.rows, votes, Vote::EdgeOfMarked),
                Reduction::Max) > 1;
}

}  // namespace batchscope::intake
