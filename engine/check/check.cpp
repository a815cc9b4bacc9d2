#include "engine/check/check.h"

#include <algorithm>
#include <array>

#include "engine/bev/check.h"
#include "engine/check/areas.h"
#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/packing/check.h"
#include "engine/packing/dumped_view.h"
#include "engine/positions/choose_model.h"
#include "engine/trtllm/scan.h"

namespace batchscope {
namespace {

std::vector<const Rule*> ignoredRules(const Settings& settings) {
  std::vector<const Rule*> rules;
  for (const std::string& name : settings.texts(options::ignore)) {
    rules.push_back(&ruleNamed(name));
  }
  return rules;
}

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

void writeSettings(JsonWriter& json, const Settings& settings) {
  json.key("settings").beginObject();
  for (const Option* option : options::storedInDumps()) {
    const Setting* setting = settings.find(*option);
    if (setting == nullptr) {
      continue;
    }
    json.key(option->name).beginObject();
    if (option->isList()) {
      json.key("value").integers(settings.integers(*option));
    } else {
      json.key("value").integer(settings.integer(*option));
    }
    json.key("source").text(nameOf(setting->source));
    json.endObject();
  }
  json.endObject();
}

void writeBatch(JsonWriter& json, const BatchReport& batch) {
  if (batch.packing) {
    batch.packing->writeJson(json);
  }
  if (batch.positions) {
    batch.positions->writeJson(json);
  }
  if (batch.bev) {
    json.key("bev").beginObject();
    batch.bev->writeJson(json);
    json.endObject();
  }
  if (batch.profiling) {
    json.key("profiling").beginObject();
    batch.profiling->writeJson(json);
    json.endObject();
  }
  if (batch.trtllm) {
    json.key("trtllm").beginObject();
    json.key("engines").integer(std::ssize(batch.trtllm->engines));
    json.key("results").integer(std::ssize(batch.trtllm->results));
    json.key("models").texts(batch.trtllm->models());
    json.endObject();
  }
  writeSettings(json, batch.settings);
  json.key("notes").texts(batch.packing ? batch.packing->notes : std::vector<std::string>());
  writeUnchecked(json, batch.unchecked);
}

}  // namespace

std::vector<Finding> withoutIgnored(std::vector<Finding> findings, const Settings& settings) {
  const std::vector<const Rule*> ignored = ignoredRules(settings);
  std::erase_if(findings, [&ignored](const Finding& finding) {
    return std::ranges::count(ignored, finding.rule) > 0;
  });
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  return findings;
}

Severity leastFailingSeverity(const Settings& settings) {
  return settings.text(options::failOn) == "warning" ? Severity::Warning : Severity::Error;
}

bool anyFails(const std::vector<Finding>& findings, const Settings& settings) {
  return worstOf(findings) >= leastFailingSeverity(settings);
}

bool CheckReport::anyAreaApplies() const {
  return std::ranges::any_of(batches, &BatchReport::anyAreaApplies);
}

std::vector<Finding> CheckReport::findings() const {
  std::vector<Finding> all;
  for (const BatchReport& batch : batches) {
    all.insert(all.end(), batch.findings.begin(), batch.findings.end());
  }
  return all;
}

bool CheckReport::fails(const Settings& settings) const {
  return anyFails(findings(), settings);
}

std::string CheckReport::toJson() const {
  JsonWriter json = JsonWriter::report();
  if (batches.front().name.empty()) {
    writeBatch(json, batches.front());
  } else {
    json.key("batches").beginArray();
    for (const BatchReport& batch : batches) {
      json.beginObject();
      json.key("name").text(batch.name);
      writeBatch(json, batch);
      json.endObject();
    }
    json.endArray();
  }
  writeFindings(json, findings());
  return json.finish();
}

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
