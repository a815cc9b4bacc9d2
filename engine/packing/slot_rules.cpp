#include "engine/packing/slot_rules.h"

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"
#include "kernels/packing/attention.h"
#include "kernels/packing/faults.h"

namespace batchscope::packing {
namespace {

using intake::Dialect;
using intake::SlotFact;

/// EOS, or else what the batch pads with, which is so often EOS.
std::optional<int64_t> stopIdOf(const Inspection& check) {
  const intake::SlotTensors& tensors = check.batch().tensors;
  if (check.settings().has(options::eosId) || tensors.ids.empty()) {
    return check.settings().integerIfAny(options::eosId);
  }
  Device& device = check.device();
  const Buffer<const int64_t> masked =
      listMarked(device, flagWithin(device, tensors.mask, 0, 0), 1);
  if (masked.empty()) {
    return std::nullopt;
  }
  return downloadOne(device, tensors.ids.span(), downloadOne(device, masked.span(), 0));
}

bool looksLikeMaskedLm(const Inspection& check) {
  const intake::Collated& batch = check.batch();
  return batch.dialect == Dialect::Padded && !batch.labels.offset &&
         batch.labels.voters >= intake::leastVoters &&
         3 * batch.labels.voters < reduce(check.device(), batch.sequences.lengths, Reduction::Sum);
}

std::string placeOfOffset(int64_t offset) {
  switch (offset) {
    case -1:
      return "the previous token";
    case 0:
      return "the token in the same slot";
    case 1:
      return "the next token";
    default:
      return "the token after the next";
  }
}

/// A label that equals the id at the offset, and not the one that it should.
std::optional<int64_t> exampleOfOffset(const SlotValues& values, int64_t offset, int64_t expected) {
  for (int64_t slot = 1; slot + 2 < values.labels.size(); ++slot) {
    if (values.has(slot, SlotFact::Live) && values.labels[slot] == values.ids[slot + offset] &&
        values.labels[slot] != values.ids[slot + expected]) {
      return slot;
    }
  }
  return std::nullopt;
}

}  // namespace

bool maskOverridesBoundaries(const intake::Collated& batch) {
  return !batch.isJoined() &&
         (batch.dialect == Dialect::NemoThd || batch.dialect == Dialect::HfFlatten ||
          batch.dialect == Dialect::PositionIds);
}

SlotRules::SlotRules(Inspection& check) : check_(check), batch_(check.batch()) {
  const Settings& settings = check.settings();
  Device& device = check.device();
  const CollatedSlots slots{batch_.tensors, batch_.layout, batch_.sequences};
  if (batch_.labels.exist()) {
    stopId_ = stopIdOf(check);
    const LabelRules rules{.shift = batch_.labels.shift(),
                           .followIds = batch_.labels.offset.has_value(),
                           .lastLabelIsIgnored = batch_.dialect == Dialect::NemoThd,
                           .vocabSize = settings.integerIfAny(options::vocabSize),
                           .eosId = settings.integerIfAny(options::eosId),
                           .stopId = stopId_,
                           .distinctPadId = batch_.layout.padIsDistinct
                                                ? settings.integerIfAny(options::padId)
                                                : std::nullopt};
    labelFaults_ = findLabelFaults(device, slots, settings.integers(options::placeholderId), rules);
  }
  sequenceFaults_ = findSequenceFaults(device, slots, labelFaults_, batch_.base,
                                       settings.integerIfAny(options::bosId));
}

void SlotRules::checkSlots() {
  checkMasks();
  checkPositions();
  checkShift();
  checkLabelValues();
  checkSequences();
}

void SlotRules::checkMasks() {
  if (!maskOverridesBoundaries(batch_)) {
    return;
  }
  Device& device = check_.device();
  const intake::Field* mask = batch_.fields.mask;
  if (mask != nullptr && !check_.stored().maskWasMade &&
      countMarked(device, flagWithin(device, batch_.tensors.mask, 0, 1), 1) == batch_.slotCount()) {
    const auto later = listMarked(device, batch_.sequences.facts, SlotFact::OpensLater);
    if (!later.empty()) {
      check_
          .add(rules::maskHidesPacking, mask->origin,
               fmt::format("{} holds only 0 and 1, and so hides that {} inside a row", mask->origin,
                           countedWith(later.size(), "sequence", "starts", "start")))
          .example = downloadOne(device, later.span(), 0);
    }
  }

  if (const std::optional<intake::SquareMask>& square = check_.stored().squareMask) {
    const Buffer<const int64_t> firstSeen =
        findCrossings(device, {upload(device, square->sees), square->side, batch_.sequences.facts,
                               batch_.layout.spans.offsets});
    if (Finding* finding = report(rules::maskCrossesBoundary, square->origin,
                                  flagWithin(device, firstSeen, 0, INT64_MAX - 1), 1, "token",
                                  "sees another sequence", "see another sequence")) {
      finding->message +=
          fmt::format(", which sees index {}",
                      downloadOne(device, firstSeen.span(), finding->offenders[0]) % batch_.width);
    }
  }
}

void SlotRules::checkPositions() {
  const intake::Field* positions = batch_.fields.positions;
  if (batch_.fields.axisPositions != nullptr) {
    return;
  }
  const Need need{positions != nullptr, "position_ids"};
  check_.canRun(rules::positionNotReset, {need});
  if (!check_.canRun(rules::positionBreak, {need})) {
    return;
  }
  report(rules::positionNotReset, positions->origin, sequenceFaults_, SequenceFault::NotReset,
         "sequence", "does not start its positions again", "do not start their positions again");
  Finding* broken = report(
      rules::positionBreak, positions->origin, sequenceFaults_, SequenceFault::Break, "position",
      "does not rise by 1 within its sequence", "do not rise by 1 within their sequence");
  if (broken != nullptr && !batch_.offsets &&
      (check_.settings().integer(options::cp) > 1 ||
       !any(sequenceFaults_, SequenceFault::BreakOffCentre))) {
    broken->severity = Severity::Warning;
    broken->message += ". If this is one CP rank's share, give its --cp";
  }
}

void SlotRules::checkShift() {
  const intake::LabelReading& labels = batch_.labels;
  for (const Rule* rule : {&rules::doubleShift, &rules::missingShift}) {
    check_.canRun(*rule, {check_.labels(), check_.ids(), check_.labelOffset()});
  }
  if (!labels.offset || labels.offset == labels.expected) {
    return;
  }
  const int64_t offset = *labels.offset;
  const bool twice = offset > labels.expected;
  const bool hopeless = labels.isMisshifted();
  const bool certain = hopeless || labels.isStated || (twice && batch_.fields.ids->isInEncoding);

  Finding& finding = check_.add(
      twice ? rules::doubleShift : rules::missingShift, labels.origin,
      fmt::format("{} of {} are {}, but each should be {}, since {}", grouped(labels.agreeing),
                  counted(labels.voters, "label"), placeOfOffset(offset),
                  placeOfOffset(labels.expected), labels.because));
  finding.severity = certain ? Severity::Error : Severity::Warning;
  if (!hopeless && !labels.isStated) {
    const std::string other = offset == 1 ? "shifted" : "unshifted";
    finding.message +=
        fmt::format(". If your loss takes them as they are, give --labels {}", other);
    finding.cure = Cure{"Read them as " + other, &options::labels, other};
  }
  if (const auto slot = exampleOfOffset(check_.values(), offset, labels.expected)) {
    check_.illustrate(
        finding, *slot,
        fmt::format("expected label {}", check_.values().ids[*slot + labels.expected]));
  }
}

void SlotRules::checkLabelValues() {
  const Settings& settings = check_.settings();
  const std::string& name = batch_.labels.origin;
  check_.canRun(rules::placeholderSupervised,
                {check_.labels(), {settings.has(options::placeholderId), "--placeholder-id"}});
  report(rules::placeholderSupervised, name, labelFaults_, LabelFault::Placeholder, "label",
         "is a placeholder id", "are placeholder ids");

  check_.canRun(rules::labelRange, {check_.labels(),
                                    {settings.has(options::vocabSize),
                                     "--vocab-size (negative labels were looked for)"}});
  Finding* finding = report(rules::labelRange, name, labelFaults_, LabelFault::OutOfRange, "label",
                            "is neither a token nor ignored", "are neither tokens nor ignored");
  if (const int64_t label = finding != nullptr ? check_.values().labels[finding->offenders[0]] : 0;
      label < 0) {
    finding->message += fmt::format(". If your loss ignores {0}, give --ignore-index {0}", label);
    finding->cure =
        Cure{fmt::format("Ignore label {}", label), &options::ignoreIndex, std::to_string(label)};
  }
}

void SlotRules::checkSequences() {
  // GPT-2 has one token for BOS and EOS, and people pad on the left with that too.
  const std::optional<int64_t> bosId = check_.settings().integerIfAny(options::bosId);
  const bool mayPadWithBos = batch_.dialect == Dialect::Padded && batch_.fields.mask == nullptr &&
                             !batch_.layout.padId &&
                             bosId == check_.settings().integerIfAny(options::eosId);
  if (check_.canRun(rules::doubleBos,
                    {check_.ids(),
                     {bosId.has_value(), "--bos-id"},
                     {!mayPadWithBos, "--pad-id, to tell left padding from BOS"}})) {
    report(rules::doubleBos, batch_.fields.ids->origin, sequenceFaults_, SequenceFault::DoubleBos,
           "sequence", "opens with BOS twice, and not once", "open with BOS twice, and not once");
  }

  // A masked LM picks its few labels by chance, and so leaves some short rows without any.
  if (!check_.canRun(rules::unsupervised, {check_.labels(),
                                           {!looksLikeMaskedLm(check_),
                                            "causal labels: these look like a masked LM's"}})) {
    return;
  }
  if (Finding* finding = report(rules::unsupervised, batch_.labels.origin, sequenceFaults_,
                                SequenceFault::Unsupervised, "sequence", "has no trained token",
                                "have no trained token")) {
    if (any(batch_.sequences.facts, SlotFact::Live)) {
      finding->severity = Severity::Warning;
    } else {
      finding->message += ". Nothing in the batch is trained";
    }
  }
}

void SlotRules::checkLabels() {
  const intake::LabelReading& labels = batch_.labels;
  const bool judgesLeaks =
      labels.shift() == 0 || batch_.fields.ids != nullptr || batch_.dialect == Dialect::NemoThd;
  check_.canRun(rules::labelLeak, {check_.labels(), {judgesLeaks, "input_ids"}});
  Finding* leak = report(rules::labelLeak, labels.origin, labelFaults_, LabelFault::Leak, "label",
                         "trains the end of a sequence to predict the next one's first token",
                         "train the end of a sequence to predict the next one's first token");
  if (leak != nullptr && (labels.kind == intake::LabelReading::Kind::Derived ||
                          !any(labelFaults_, LabelFault::UnmarkedInside))) {
    leak->severity = Severity::Warning;
  }

  check_.canRun(rules::paddingSupervised, {check_.labels()});
  report(rules::paddingSupervised, labels.origin, labelFaults_, LabelFault::OnPadding, "label",
         "trains on padding", "train on padding");

  check_.canRun(rules::labelMismatch, {check_.labels(), check_.ids(), check_.labelOffset()});
  report(rules::labelMismatch, labels.origin, labelFaults_, LabelFault::Mismatch, "label",
         "differs from the token that it stands for", "differ from the tokens that they stand for");

  if (check_.canRun(rules::eosMasked,
                    {check_.labels(), check_.ids(), {stopId_.has_value(), "--eos-id"}})) {
    const std::string stop =
        fmt::format("in an untrained {} (id {})",
                    check_.settings().has(options::eosId) ? "EOS" : "pad token, which may be EOS",
                    stopId_.value_or(0));
    report(rules::eosMasked, batch_.fields.ids->origin, labelFaults_, LabelFault::EosMasked,
           "trained text", "ends " + stop, "end " + stop);
  }
}

Finding* SlotRules::report(const Rule& rule, const std::string& tensor, Span<const uint8_t> faults,
                           uint8_t fault, std::string_view noun, std::string_view forOne,
                           std::string_view forSeveral) {
  Device& device = check_.device();
  const HostArray<int64_t> slots = listMarked(device, faults, fault).download(device);
  return slots.empty() ? nullptr
                       : &check_.addAtSlots(rule, tensor, slots,
                                            countedWith(slots.size(), noun, forOne, forSeveral));
}

bool SlotRules::any(Span<const uint8_t> marks, uint8_t bits) const {
  return countMarked(check_.device(), marks, bits) > 0;
}

}  // namespace batchscope::packing
