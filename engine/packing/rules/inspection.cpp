#include "engine/packing/rules/inspection.h"

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "kernels/common/marks.h"

namespace batchscope::packing {
namespace {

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

}  // namespace

Need Inspection::labels() const {
  using Kind = intake::LabelReading::Kind;
  const Kind kind = collated_.labels.kind;
  // The labels of a classifier or of a decoder cannot have the faults of labels for slots.
  return {collated_.labels.exist(),
          kind == Kind::Absent ? "labels, or a loss mask" : "labels that can be read",
          kind == Kind::NotAligned};
}

Finding* Inspection::addAtSlots(const Rule& rule, std::string tensor,
                                const Buffer<const int64_t>& slots, const Wording& wording) {
  if (slots.empty()) {
    return nullptr;
  }
  const HostArray<int64_t> offenders = slots.download(device());
  const int64_t first = offenders[0];
  const int64_t row = first / collated_.width;
  const int64_t index = first % collated_.width;
  std::string message =
      fmt::format("{}; {}at row {}, index {}",
                  countedWith(slots.size(), wording.noun, wording.forOne, wording.forSeveral),
                  slots.size() > 1 ? "first " : "", row, index);
  if (const int64_t stored = collated_.fields.width; collated_.isJoined()) {
    message += fmt::format(" (stored at [{}, {}])", first / stored, first % stored);
  }
  const std::optional<Expectation> expectation = expectationAt(values(), rule, first);
  if (expectation && expectation->actual.number && expectation->expected.number) {
    message += fmt::format(": found {}, expected {}", expectation->actual.text(),
                           expectation->expected.text());
  }

  Finding& finding = add(rule, std::move(tensor), std::move(message));
  finding.count = slots.size();
  finding.row = row;
  finding.index = index;
  finding.offenders = offenders;
  finding.excerpt =
      values().excerptAround(first, expectation ? "expected " + expectation->expected.text() : "");
  return &finding;
}

Finding* Inspection::addAtLabels(const Rule& rule, std::string tensor, uint32_t fault,
                                 const Wording& wording) {
  return addAtSlots(rule, std::move(tensor), labelFaults().slotsWith(device(), fault), wording);
}

void Inspection::illustrate(Finding& finding, int64_t slot, std::string remark) {
  finding.excerpt = values().excerptAround(slot, std::move(remark));
  finding.example = slot;
}

const SlotValues& Inspection::values() {
  return values_ ? *values_ : values_.emplace(device(), collated_, settings());
}

const LabelFaults& Inspection::labelFaults() {
  findLabelFaultsOnce();
  return labelFaults_;
}

std::optional<int64_t> Inspection::stopId() {
  findLabelFaultsOnce();
  return stopId_;
}

void Inspection::findLabelFaultsOnce() {
  if (std::exchange(hasLookedAtLabels_, true) || !collated_.labels.exist()) {
    return;
  }
  stopId_ = stopIdOf(*this);
  const LabelRules rules{.shift = collated_.labels.shift(),
                         .followIds = collated_.labels.offset.has_value(),
                         .lastLabelIsIgnored = collated_.dialect->ignoresLastLabel,
                         .vocabSize = settings().integerIfAny(options::vocabSize),
                         .eosId = settings().integerIfAny(options::eosId),
                         .stopId = stopId_,
                         .distinctPadId = collated_.layout.padIsDistinct
                                              ? settings().integerIfAny(options::padId)
                                              : std::nullopt};
  labelFaults_ =
      findLabelFaults(device(), slots(), settings().integers(options::placeholderId), rules);
}

}  // namespace batchscope::packing
