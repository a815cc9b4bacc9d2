#include "engine/intake/labels.h"

#include <array>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/intake/likeness.h"
#include "engine/intake/loss_masks.h"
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
  const Convention usual =
      batch.trainer != nullptr ? batch.trainer->labels : Convention::Unspecified;
  const bool isKnown = usual == Convention::Shifted || usual == Convention::Unshifted;
  const bool isNamed = isKnown && batch.settings.has(trainerOption);
  const auto either = [&reading](std::string because) {
    expect(reading, 1, std::move(because));
    reading.isEither = true;
  };
  const auto expectUsual = [&] {
    const bool isShifted = usual == Convention::Shifted;
    expect(reading, isShifted ? 1 : 0,
           isShifted ? batch.trainer->title + " shifts them before the model"
                     : "a causal transformers model shifts them itself",
           isNamed);
  };

  if (batch.settings.has(options::labels)) {
    expect(reading, batch.settings.text(options::labels) == "shifted" ? 1 : 0, "--labels says so",
           true);
  } else if (labels != nullptr && labels->pairing == Pairing::Keyed) {
    expect(reading, 1, "they are the y of an (x, y) pair", true);
  } else if (labels != nullptr && names::endsIn(labels->name, "shift_labels")) {
    expect(reading, 1, "they are named shift_labels", true);
  } else if (!isNamed && labels != nullptr && labels->pairing == Pairing::Bare) {
    either("they are the y of an (x, y) pair");
  } else if (!isNamed && dialect.shiftsLabels) {
    expect(reading, 1, fmt::format("{} batches hold them so", dialect.name));
  } else if (!isNamed && usual != Convention::Shifted && labels != nullptr && !labels->isMapped &&
             names::endsIn(names::withoutIndices(labels->origin), "targets")) {
    either("they are named targets");
  } else if (usual == Convention::Either ||
             (!isKnown && ids != nullptr && names::endsIn(ids->name, "tokens"))) {
    either("the ids are named tokens");
  } else {
    expectUsual();
  }
}

/// Returns the origin of labels that are left out for being ragged, if their name ranks before that
/// of the `stored` labels. Otherwise it returns an empty text.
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
/// cut, padded, flattened or transposed. A seq2seq model that corrects or copies a text has labels
/// that look much like that, but ignores no prompt.
bool areMeantForSlots(const Context& context, const Batch& batch, const Tensor& labels,
                      const Tensor& ids) {
  const Shape rows = asRows(ids.shape());
  if (labels.size() == ids.size() && rows[1] > 1) {
    return true;
  }
  if (labels.size() == 0 ||
      (labels.rank() != 2 && (labels.rank() != 1 || labels.size() == rows[0]))) {
    return false;
  }
  Device& device = context.device;
  const Shape own = asRows(labels.shape());
  const Buffer<const int64_t> values = context.loadWholeNumbers(labels);
  if (modelTask(batch.settings) == Task::Causal && own[0] == rows[0] &&
      !areClassNumbers(reduce(device, values, Reduction::Max),
                       reduce(device, context.loadWholeNumbers(ids), Reduction::Max))) {
    return true;
  }
  const bool ignoresPrompt =
      reduce(device, alignColumns(device, evenRows(device, own[0], 1), values, 0), Reduction::Min) <
      0;
  const Likeness likeness = likenessOf(context, labels, ids);
  const bool isCutCopy =
      std::abs(own[1] - rows[1]) == 1 && likeness.counts.echoingOwn == likeness.counts.voters;
  return (ignoresPrompt || isCutCopy || own[0] != rows[0] || likeness.echoOffset() == 1) &&
         nearlyCopiesIds(context, labels, ids);
}

/// Says why the labels cannot be aligned with the ids, or returns an empty text if they may be.
std::string whyNotAligned(const Context& context, const Batch& batch, const SlotFields& fields,
                          const Dialect& dialect, const Field& labels) {
  const Tensor& tensor = *labels.tensor();
  const Tensor& ids = *fields.ids->tensor();
  const std::optional<Task> stated = statedTask(batch.settings);
  if (stated == Task::Causal) {
    return {};
  }
  if (isFloat(tensor.dtype()) && tensor.size() > 0 &&
      !(fields.fits(labels) && areTokensAsFloats(context, tensor, ids))) {
    return fmt::format("they are {}, as for a regression", nameOf(tensor.dtype()));
  }
  if (batch.has("decoder_input_ids") || batch.has("decoder_attention_mask")) {
    return "the batch has decoder inputs, as for a seq2seq model";
  }
  if (!fields.fits(labels) &&
      (stated == Task::Seq2seq || stated == Task::Classify ||
       (modelTask(batch.settings) == Task::Seq2seq && !dialect.isPacked) ||
       ((!dialect.isPacked || tensor.size() <= fields.rows * fields.width / 2) &&
        !areMeantForSlots(context, batch, tensor, ids)))) {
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
    return areNextTokens ? expected : 0;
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
        return {notAligned(batch, dialect, batch.foreignLabels,
                           batch.chunk ? "they do not have a number for each id"
                                       : "they are no tensor of numbers")};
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

uint8_t voteFor(int64_t offset) {
  constexpr std::array<uint8_t, 4> votes{Vote::Previous, Vote::Same, Vote::Next, Vote::AfterNext};
  return votes.at(offset + 1);
}

Buffer<const uint8_t> voteOnOffset(Device& device, const SlotTensors& tensors,
                                   const SpanLayout& layout, Span<const uint8_t> facts,
                                   LabelReading& reading) {
  if (tensors.ids.empty() || tensors.labels.empty()) {
    return {};
  }
  const CountedMarks<uint8_t> votes(device, voteOnShift(device, tensors, layout, facts),
                                    static_cast<uint8_t>(~Vote::EdgeOfMarked));
  reading.voters = votes.count(Vote::Voter);
  for (const int64_t offset : {reading.expected, 1 - reading.expected, int64_t{2}, int64_t{-1}}) {
    if (reading.agreeing == reading.voters) {
      break;
    }
    const int64_t count = votes.count(voteFor(offset));
    reading.asExpected = offset == reading.expected ? count : reading.asExpected;
    if (reading.voters >= leastVoters && count > reading.agreeing && 2 * count > reading.voters) {
      reading.agreeing = count;
      reading.offset = offset;
    }
  }
  if (reading.isEither && reading.offset && !reading.isMisshifted()) {
    reading.expected = *reading.offset;
  }
  return votes.marks();
}

}  // namespace batchscope::intake
