#include "engine/check/check.h"

#include <algorithm>
#include <array>

#include "engine/bev/check.h"
#include "engine/core/error.h"
#include "engine/packing/check.h"
#include "engine/packing/dumped_view.h"
#include "engine/positions/choose_model.h"
#include "engine/trtllm/scan.h"

namespace batchscope {
namespace {

/// Adds what one area has found, less what --ignore names.
void addVerdicts(BatchReport& report, std::vector<Finding> findings,
                 const std::vector<Unchecked>& unchecked) {
  report.ignored += std::ssize(findings);
  for (Finding& finding : withoutIgnored(std::move(findings), report.settings)) {
    --report.ignored;
    finding.batch = report.name;
    report.findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  std::ranges::copy(unchecked, std::back_inserter(report.unchecked));
}

/// `positions` is null unless that area applies.
BatchReport reportOn(const Context& context, const intake::Batch& batch,
                     const intake::Collated& collated,
                     const positions::PositionsSummary* positions) {
  packing::CheckSummary summary = packing::checkCollated(context, batch, collated);
  BatchReport report{.name = batch.name, .settings = batch.settings};
  addVerdicts(report, std::exchange(summary.findings, {}), summary.unchecked);
  report.packing = std::move(summary);
  if (positions != nullptr) {
    report.positions = *positions;
    addVerdicts(report, positions->findings, positions->unchecked);
  }
  return report;
}

BatchReport checkTokens(const Context& context, const intake::Batch& batch) {
  if (!intake::isCollated(batch)) {
    return {.name = batch.name, .settings = batch.settings};
  }
  const bool hasPositions = positions::hasPositionsToCheck(batch);
  const positions::PositionsSummary summary =
      hasPositions ? positions::checkPositions(context, batch).summary
                   : positions::PositionsSummary();
  return reportOn(context, batch, intake::readCollated(context, batch),
                  hasPositions ? &summary : nullptr);
}

/// Gives each finding the slots that a view marks. An expanded prompt has other slots than its
/// batch, so the rules whose ids start with `elsewhere`, if that is given, get none.
void placeFindings(std::vector<Finding>& findings, std::string_view elsewhere) {
  for (Finding& finding : findings) {
    if (!elsewhere.empty() && finding.rule->id.starts_with(elsewhere)) {
      finding.offenders = {};
    } else if (finding.offenders.empty() && finding.example) {
      finding.offenders = HostArray<int64_t>::copyOf(std::array{*finding.example});
    }
  }
}

std::vector<packing::Stretch> visionStretchesOf(const positions::Prompt& prompt) {
  std::vector<packing::Stretch> stretches;
  for (const positions::Segment& segment : prompt.segments) {
    if (segment.isVision()) {
      stretches.push_back({prompt.slotsOfTokens(segment.tokens), captionOf(segment)});
    }
  }
  return stretches;
}

}  // namespace

intake::Batch completeBatch(const Context& context, const intake::Intake& intake, size_t index) {
  intake::Batch batch = intake.makeBatch(context, index);
  positions::addModelPlaceholders(context, batch);
  return batch;
}

BatchReport checkBatch(const Context& context, const intake::Batch& batch) {
  BatchReport report = checkTokens(context, batch);
  if (bev::hasBevInput(batch)) {
    bev::Checked checked = bev::checkPooling(context, batch);
    report.bev = checked.summary;
    addVerdicts(report, std::move(checked.verdicts.findings), checked.verdicts.unchecked);
  }
  return report;
}

packing::BatchView checkForView(const Context& context, const intake::Batch& batch) {
  const intake::Collated collated = intake::readCollated(context, batch);
  const bool hasPositions = positions::hasPositionsToCheck(batch);
  const positions::CheckedPositions checked =
      hasPositions ? positions::checkPositions(context, batch) : positions::CheckedPositions();
  BatchReport report =
      reportOn(context, batch, collated, hasPositions ? &checked.summary : nullptr);
  placeFindings(report.findings, checked.summary.wasExpanded ? "positions." : "");

  packing::BatchView view =
      viewAsDumped(context, batch, collated, report.packing.value_or(packing::CheckSummary()),
                   std::move(report.findings));
  view.unchecked = std::move(report.unchecked);
  if (checked.prepared && !checked.summary.wasExpanded) {
    view.stretches = visionStretchesOf(checked.prepared->prompt);
  }
  return view;
}

positions::PositionsView positionsForView(const Context& context, const intake::Batch& batch,
                                          const positions::ViewChoice& choice) {
  const positions::CheckedPositions checked = positions::checkPositions(context, batch);
  positions::PositionsView view = viewOfPositions(context, checked, choice);
  BatchReport report =
      reportOn(context, batch, intake::readCollated(context, batch), &checked.summary);
  placeFindings(report.findings, checked.summary.wasExpanded ? "packing." : "");
  view.findings = std::move(report.findings);
  view.unchecked = std::move(report.unchecked);
  return view;
}

bev::BevView bevForView(const Context& context, const intake::Batch& batch) {
  bev::BevView view = bev::viewOfPooling(context, batch);
  BatchReport report{.name = batch.name, .settings = batch.settings};
  addVerdicts(report, std::move(view.findings), {});
  view.findings = std::move(report.findings);
  return view;
}

CheckReport checkProfile(const Context& context, const profiling::Profile& profile,
                         const Settings& settings) {
  profiling::Verdicts verdicts = profiling::checkTables(context, profile);
  BatchReport report{.settings = settings, .profiling = profile.summary()};
  addVerdicts(report, std::move(verdicts.findings), verdicts.unchecked);
  return {{report}};
}

CheckReport checkTree(const Context& context, const trtllm::ResourceTree& tree,
                      const Settings& settings) {
  trtllm::Scan scan = scanTree(context, tree, settings);
  BatchReport report{.settings = settings, .trtllm = std::move(scan.inventory)};
  addVerdicts(report, std::move(scan.verdicts.findings), scan.verdicts.unchecked);
  return {{report}};
}

CheckReport checkBatches(const Context& context, const Dump& dump, const Settings& settings,
                         const Settings& fallbacks) {
  const intake::Intake intake(dump, settings, fallbacks);
  const bool picksOne = settings.has(options::batch);
  const size_t first = picksOne ? intake.chosenBatch() : 0;
  const size_t count = picksOne ? 1 : intake.batchNames().size();

  CheckReport report;
  for (size_t done = 0; done < count; ++done) {
    context.progress.report("Checking", static_cast<double>(done) / static_cast<double>(count));
    report.batches.push_back(checkBatch(context, completeBatch(context, intake, first + done)));
  }
  return report;
}

CheckReport checkDump(const Context& context, const Dump& dump, const Settings& settings,
                      const Settings& fallbacks) {
  // A wrong --ignore is refused before any work, and is no fault of the file.
  ignoredRules(settings);
  return aboutFile(dump.source, [&] {
    CheckReport report = checkBatches(context, dump, settings, fallbacks);
    if (!report.anyAreaApplies()) {
      fail(
          "has nothing to check: no input_ids or labels of rank 1 or 2, no ranks_bev, and no "
          "sensor2ego with intrins. Its tensors are: {}. Name the ids with --map input_ids=NAME.",
          dump.tensorList());
    }
    return report;
  });
}

}  // namespace batchscope
