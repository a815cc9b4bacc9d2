#include "app/gui/document/check_job.h"

#include <algorithm>

#include "engine/check/check.h"
#include "engine/samples/samples.h"

namespace batchscope::gui {
namespace {

std::shared_ptr<const BatchReport> sharedReportOn(const Context& context,
                                                  const intake::Batch& batch) {
  return std::make_shared<const BatchReport>(checkBatch(context, batch));
}

/// Checks each batch of a dump. A single batch is left for the caller to check, so that it is made
/// only once.
std::vector<BatchEntry> surveyBatches(const Context& context, const session::DumpSource& source) {
  const std::vector<std::string>& names = source.names();
  if (names.size() == 1) {
    return {{names.front()}};
  }
  std::vector<BatchEntry> entries;
  for (size_t index = 0; index < names.size(); ++index) {
    context.progress.report("Checking the batches",
                            static_cast<double>(index) / static_cast<double>(names.size()));
    try {
      entries.push_back({names[index], sharedReportOn(context, source.at(context, index))});
    } catch (const Error&) {
      entries.push_back({names[index]});
    }
  }
  return entries;
}

bool differOnlyInBatch(Settings one, Settings other) {
  one.unset(options::batch);
  other.unset(options::batch);
  return one == other;
}

size_t batchToOpen(const std::vector<BatchEntry>& entries, const intake::Batch* open) {
  auto found =
      open != nullptr ? std::ranges::find(entries, open->name, &BatchEntry::name) : entries.end();
  if (found == entries.end()) {
    found = std::ranges::find(entries, std::optional(Severity::Error), &BatchEntry::worst);
  }
  return found == entries.end() ? 0 : found - entries.begin();
}

}  // namespace

std::optional<Severity> BatchEntry::worst() const {
  return report && report->refusals.empty() ? worstOf(report->findings) : Severity::Error;
}

CheckedDump checkForWindow(const Context& context, session::Session session,
                           const session::Locator& locator, const Dump* dump,
                           const CheckedDump& earlier) {
  const Settings settings = session.settings();
  CheckedDump checked{.settings = settings};
  if (!settings.has(options::tokenizer) && locator.isSample &&
      samples::named(locator.name).hasText) {
    session = session.withTokenizer(samples::builtInTokenizer());
  }
  try {
    checked.tokenizer = session.tokenizer(context.progress);
  } catch (const Error& error) {
    checked.refused.emplace_back(&options::tokenizer, error.what());
    checked.tokenizer = earlier.tokenizer;
    session = session.withTokenizer(earlier.tokenizer);
  }
  checked.ofModel = session.modelSettings(context.progress);
  if (dump == nullptr) {
    return checked;
  }

  const session::DumpSource source = session.batchesOf(*dump, context.progress);
  const bool reportsHold = earlier.batch && checked.tokenizer == earlier.tokenizer &&
                           differOnlyInBatch(settings, earlier.settings);
  checked.batches = reportsHold ? earlier.batches : surveyBatches(context, source);
  size_t chosen = batchToOpen(checked.batches, earlier.batch.get());
  try {
    chosen = settings.has(options::batch) ? source.chosen() : chosen;
  } catch (const Error& error) {
    checked.refused.emplace_back(&options::batch, error.what());
  }
  checked.batch = std::make_shared<const intake::Batch>(source.at(context, chosen));
  BatchEntry& entry = checked.batches[chosen];
  if (!entry.report) {
    entry.report = sharedReportOn(context, *checked.batch);
  }
  checked.report = entry.report;
  return checked;
}

}  // namespace batchscope::gui
