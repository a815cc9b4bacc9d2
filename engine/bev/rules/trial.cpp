#include "engine/bev/rules/trial.h"

#include <fmt/core.h>

#include "engine/bev/rules/reporting.h"
#include "engine/bev/wording.h"
#include "engine/core/memory.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {

Trial::Trial(const Context& context, const NamedTensor& supplied, const StoredElements& elements,
             const Arrangement& arrangement, ReferenceSums reference)
    : context_(&context),
      supplied_(&supplied),
      elements_(elements),
      arrangement_(arrangement),
      reference_(std::move(reference)),
      excesses_(findExcesses(context.device, elements, arrangement, reference_, {})) {}

Trial Trial::withSlack(const ReferenceSums& slack, Rounding rounding) const {
  Trial lenient = *this;
  lenient.excesses_ = findExcesses(context_->device, elements_, arrangement_, reference_, slack);
  lenient.rounding_ = rounding;
  return lenient;
}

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

int64_t manyValuesOf(const ReferenceSums& reference) {
  const int64_t rows = reference.rows.size();
  return std::max(rows / 100, std::clamp<int64_t>(rows / 4, 4, 20)) * reference.channels;
}

Borders::Borders(const Context& context, const Problem& problem, Sum sum)
    : context_(context),
      problem_(problem),
      sum_(std::move(sum)),
      operands_(problem.operands),
      candidates_(std::make_shared<ByRounding<Candidates>>()) {}

Borders Borders::withValuesOf(const Operands& operands) const {
  Borders other = *this;
  other.operands_ = operands;
  other.slacks_ = {};
  return other;
}

const Borders::Candidates& Borders::candidatesUnder(Rounding rounding) const {
  std::optional<Candidates>& known = candidates_->at(static_cast<size_t>(rounding));
  if (!known) {
    constexpr int64_t bytesPerPoint = 320;
    requireMemory(problem_.sizes().frustum.points(), bytesPerPoint,
                  "Listing the points on borders");
    const Ranks ranks = candidatesOnBorders(context_.device, *problem_.rig,
                                            rounding == Rounding::Tf32 ? driftOfTf32 : 0);
    known = Candidates{ranks, groupPoints(context_.device, ranks.bev)};
  }
  return *known;
}

const ReferenceSums& Borders::slackUnder(Rounding rounding) const {
  std::optional<ReferenceSums>& known = slacks_.at(static_cast<size_t>(rounding));
  if (!known) {
    const Candidates& candidates = candidatesUnder(rounding);
    Operands onBorders = operands_;
    onBorders.ranks = candidates.ranks;
    known = sum_(onBorders, candidates.byCell);
  }
  return *known;
}

Trial Borders::withSlack(const Trial& strict, Rounding rounding) const {
  return problem_.input.ranksBev || strict.fits(Excess::beyondFloat32)
             ? strict
             : strict.withSlack(slackUnder(rounding), rounding);
}

Trial Borders::fairestTrial(const Trial& strict, int64_t leastOff) const {
  Trial inFloat32 = withSlack(strict, Rounding::Float32);
  const int64_t off = inFloat32.count(Excess::beyondFloat32);
  if (off < leastOff) {
    return inFloat32;
  }
  const Trial inTf32 = withSlack(strict, Rounding::Tf32);
  return 10 * inTf32.count(Excess::beyondFloat32) < off ? inTf32 : inFloat32;
}

}  // namespace batchscope::bev
