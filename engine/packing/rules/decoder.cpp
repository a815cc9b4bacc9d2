// Holds the rows of a seq2seq model's decoder to the rules on padding and on a doubled start.

#include "kernels/packing/rules/decoder.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

/// The decoder's tensors on the device, and the names that findings give them.
struct Decoder {
  DecoderRows rows;
  std::string labelsName;
  std::string inputsName;
};

std::optional<Decoder> decoderOf(const Inspection& check) {
  const auto table = [](const intake::Field* field) {
    const bool isTable = field != nullptr && field->tensor()->size() > 0 &&
                         isInteger(field->tensor()->dtype()) &&
                         intake::asRows(field->tensor()->shape()).size() == 2;
    return isTable ? field : nullptr;
  };
  const intake::Field* labels = table(check.stored().find(intake::roles::labels));
  const intake::Field* inputs = table(check.stored().find("decoder_input_ids"));
  const intake::Field* shaper = labels != nullptr ? labels : inputs;
  if (shaper == nullptr) {
    return std::nullopt;
  }
  const Shape shape = intake::asRows(shaper->tensor()->shape());
  const auto load = [&](const intake::Field* field) {
    return field != nullptr && field->tensor()->shape() == shaper->tensor()->shape()
               ? check.context().loadWholeNumbers(*field->tensor())
               : Buffer<const int64_t>();
  };

  const Settings& settings = check.settings();
  DecoderRows rows{.rows = evenRows(check.device(), shape[0], shape[1]),
                   .labels = load(labels),
                   .inputs = load(inputs),
                   .mask = load(check.stored().find("decoder_attention_mask")),
                   .ignoreIndex = settings.integer(options::ignoreIndex),
                   .padId = check.padId(),
                   .padIsDistinct = check.batch().layout.padIsDistinct};
  std::optional<int64_t> startId = settings.integerIfAny(options::decoderStartId);
  if (!startId && !rows.inputs.empty()) {
    startId = downloadOne(check.device(), rows.inputs.span(), 0);
  }
  // T5 starts with its pad id, which then shows no second start.
  rows.startId = startId && !rows.padId.is(*startId) ? startId : std::nullopt;
  return Decoder{rows, shaper->origin, rows.inputs.empty() ? shaper->origin : inputs->origin};
}

/// The decoder's rows are not the batch's, so the finding has an excerpt of its own, and no slots
/// for a view to mark.
void addAtDecoder(Inspection& check, const Rule& rule, const std::string& name,
                  const Buffer<const int64_t>& table, int64_t width,
                  const Buffer<const int64_t>& slots, const Wording& wording, std::string remark) {
  if (slots.empty()) {
    return;
  }
  const int64_t first = downloadOne(check.device(), slots.span(), 0);
  const int64_t row = first / width;
  Finding& finding = check.add(
      rule, name,
      fmt::format("{}; {}at row {}, index {}",
                  countedWith(slots.size(), wording.noun, wording.forOne, wording.forSeveral),
                  slots.size() > 1 ? "first " : "", row, first % width));
  finding.count = slots.size();
  finding.row = row;
  finding.index = first % width;
  const HostArray<int64_t> values = table.download(check.device());
  finding.excerpt =
      excerptOfOffsets(name, {values.data() + row * width, static_cast<size_t>(width)},
                       first % width, std::move(remark));
  finding.excerpt->lines.front().holdsTokens = true;
}

void checkDecoder(Inspection& check) {
  const std::optional<Decoder> decoder =
      check.batch().task.task == intake::Task::Seq2seq && !check.stored().chunk ? decoderOf(check)
                                                                                : std::nullopt;
  if (!decoder) {
    return;
  }
  Device& device = check.device();
  const DecoderRows& rows = decoder->rows;
  const Buffer<const uint8_t> faults = findDecoderFaults(device, rows);
  check.canRun(rules::paddingSupervised, {{!rows.labels.empty(), "labels", true},
                                          {rows.padId.given || !rows.mask.empty(), "--pad-id"}});
  addAtDecoder(check, rules::paddingSupervised, decoder->labelsName, rows.labels,
               rows.rows.evenWidth(), listMarked(device, faults, DecoderFault::OnPadding),
               {"label", "trains on padding", "train on padding"},
               fmt::format("expected label {}", rows.ignoreIndex));

  check.canRun(rules::doubleBos,
               {{check.settings().has(options::decoderStartId) || !rows.inputs.empty(),
                 "--decoder-start-id"}});
  addAtDecoder(check, rules::doubleBos, decoder->inputsName,
               rows.inputs.empty() ? rows.labels : rows.inputs, rows.rows.evenWidth(),
               listMarked(device, faults, DecoderFault::StartsTwice),
               {"row", "gives the decoder its start token twice, as the model prepends one itself",
                "give the decoder its start token twice, as the model prepends one itself"},
               "expected the first token of the text");
}

}  // namespace

Family decoderFamily() {
  return {Stage::Slots, {}, checkDecoder};
}

}  // namespace batchscope::packing
