#include "engine/bev/check.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/bev/rank_rules.h"
#include "engine/bev/value_rules.h"
#include "engine/core/text.h"

namespace batchscope::bev {
namespace {

void checkCoverage(const PoolingSummary& summary, Verdicts& verdicts) {
  const Frustum& frustum = summary.sizes.frustum;
  if (summary.points == 0) {
    verdicts.add(
        rules::noPoints, {},
        fmt::format("None of the {} is in the grid", counted(frustum.points(), "frustum point")));
    return;
  }
  verdicts.addCameras(rules::cameraUnused, {}, frustum, "no point in the grid",
                      [&](int64_t image) { return summary.pointsOfImages[image] > 0; });
}

void checkBounds(const PoolingInput& input, Verdicts& verdicts) {
  for (const Bound& bound : std::span(input.bounds).first(3)) {
    if (!bound.isWhole()) {
      verdicts.add(rules::gridNotInteger, bound.name,
                   fmt::format("{} holds {:.6g} steps, not a whole number; the size is taken as {}",
                               bound.name, bound.steps(), bound.cellCount()));
    } else if (bound.areFloat64 && bound.steps() < bound.cellCount()) {
      verdicts.add(
          rules::gridSizeRounding, bound.name,
          fmt::format("{} holds {} steps, which some code cuts to {}; the size is taken as {}",
                      bound.name, bound.steps(), bound.cellCount() - 1, bound.cellCount()));
    }
  }
}

void checkGeometry(Device& device, const Problem& problem, Verdicts& verdicts) {
  if (!problem.rig) {
    verdicts.skip(
        {&rules::badCalibration, &rules::geometryMismatch, &rules::pointsMissing, &rules::notRigid,
         &rules::gridNotInteger, &rules::gridSizeRounding, &rules::edgeTruncation},
        listed(problem.input.geometryLacks()));
    return;
  }
  const Frustum& frustum = problem.sizes().frustum;
  verdicts.addCameras(
      rules::notRigid, "sensor2ego", frustum, "a pose that scales, shears or mirrors",
      [&](int64_t image) { return isRotation(problem.rig->cameras[image].rotation); });
  checkBounds(problem.input, verdicts);
  verdicts.addMarked(device, rules::edgeTruncation, {}, problem.placed.marks, FrustumMark::edge,
                     [&](int64_t count, int64_t first) {
                       return fmt::format("{} below a lower bound, and kept; first at {}",
                                          countedWith(count, "frustum point", "is", "are"),
                                          frustumPointText(frustum, first));
                     });
}

void skipAfterBlocking(Verdicts& verdicts) {
  const Rule* blocker = verdicts.findings.front().rule;
  const std::string lack = fmt::format("an input without {}", blocker->id);
  bool isLater = false;
  for (const rules::Listed& listed : rules::table) {
    const bool ranAlongside =
        blocker == &rules::rankOutOfRange && listed.rule == &rules::intervalOutOfRange;
    if (isLater && !ranAlongside) {
      verdicts.skip({listed.rule}, lack);
    }
    isLater = isLater || listed.rule == blocker;
  }
}

}  // namespace

Checked checkProblem(const Context& context, const Problem& problem) {
  Checked checked{summarise(context.device, problem), problem.verdicts};
  Verdicts& verdicts = checked.verdicts;
  if (problem.isBlocked) {
    skipAfterBlocking(verdicts);
    return checked;
  }
  context.progress.report("Checking the ranks", 0.5);
  checkRanks(context.device, problem, verdicts);
  checkCoverage(checked.summary, verdicts);
  checkGeometry(context.device, problem, verdicts);
  checkValues(context, problem, verdicts);
  std::ranges::stable_sort(verdicts.findings, std::greater(), &Finding::severity);
  return checked;
}

Checked checkPooling(const Context& context, const intake::Batch& batch) {
  return checkProblem(context, prepare(context, findInput(context, batch), OnFault::Stop));
}

}  // namespace batchscope::bev
