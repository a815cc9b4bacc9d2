#include "engine/bev/rules/trial.h"

#include <fmt/core.h>

#include "engine/bev/rules/reporting.h"
#include "engine/bev/wording.h"
#include "engine/core/memory.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {

Trial::Trial(const Context& context, const NamedTensor& supplied, const StoredElements& elements,
             const Arrangement& arrangement, ReferenceSums reference, const ReferenceSums& slack)
    : context_(&context),
      supplied_(&supplied),
      arrangement_(arrangement),
      reference_(std::move(reference)),
      excesses_(findExcesses(context.device, elements, arrangement, reference_, slack)) {}

int64_t Trial::count(uint8_t excess) const {
  return countMarked(context_->device, excesses_, excess);
}

Finding* Trial::report(Collector& collector, const Rule& rule, uint8_t excess,
                       std::string_view how) const {
  return addMarked(collector, context_->device, rule, supplied_->name, excesses_, excess,
                   [&](int64_t marked, int64_t first) {
                     return fmt::format("{}: found {}, expected {:.7g}",
                                        elementsText(*supplied_, marked, first, how),
                                        storedText(*context_, supplied_->tensor, first),
                                        expectedAt(first));
                   });
}

double Trial::expectedAt(int64_t offset) const {
  Device& device = context_->device;
  const TableEntry entry = arrangement_.entryAt(offset);
  const auto place =
      listMarked(device, flagWithin(device, reference_.rows, entry.row, entry.row), 1);
  return place.empty() ? 0
                       : downloadOne(device, reference_.values.span(),
                                     downloadOne(device, place.span(), 0) * reference_.channels +
                                         entry.channel);
}

const ReferenceSums& Borders::slackOf(bool isTf32) const {
  std::optional<ReferenceSums>& slack = slacks_.at(isTf32 ? 1 : 0);
  if (!slack) {
    constexpr int64_t bytesPerPoint = 320;
    requireMemory(problem_.sizes().frustum.points(), bytesPerPoint,
                  "Listing the points on borders");
    Operands candidates = problem_.operands;
    candidates.ranks =
        candidatesOnBorders(context_.device, *problem_.rig, isTf32 ? driftOfTf32 : 0);
    slack = sum_(candidates);
  }
  return *slack;
}

Trial Borders::fairestTrial(const NamedTensor& supplied, const StoredElements& elements,
                            const Arrangement& arrangement, const ReferenceSums& reference) const {
  constexpr int64_t leastRows = 20;
  Trial strict(context_, supplied, elements, arrangement, reference);
  if (problem_.input.ranksBev || strict.fits(Excess::beyondFloat32)) {
    return strict;
  }
  Trial inFloat32(context_, supplied, elements, arrangement, reference, slackOf(false));
  const int64_t off = inFloat32.count(Excess::beyondFloat32);
  if (off < std::max(reference.values.size() / 100, leastRows * reference.channels)) {
    return inFloat32;
  }
  Trial inTf32(context_, supplied, elements, arrangement, reference, slackOf(true));
  const bool clears = 10 * inTf32.count(Excess::beyondFloat32) < off;
  hasUsedTf32_ = hasUsedTf32_ || clears;
  return clears ? inTf32 : inFloat32;
}

}  // namespace batchscope::bev
