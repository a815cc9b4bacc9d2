#include "app/gui/document/check_job.h"

#include <algorithm>

#include "engine/check/check.h"
#include "engine/samples/samples.h"

namespace batchscope::gui {
namespace {

std::shared_ptr<const BatchReport> sharedReportOn(const Context& context, intake::Batch batch,
                                                  bool isQuick) {
  batch.isWantedQuickly = isQuick;
  return std::make_shared<const BatchReport>(checkBatch(context, batch));
}

/// Checks each batch of a dump. A single batch is left for the caller to check, so that it is made
/// only once.
std::vector<BatchEntry> surveyBatches(const Context& context, const session::DumpSource& source,
                                      bool isQuick) {
  const std::vector<std::string>& names = source.names();
  if (names.size() == 1) {
    return {{names.front()}};
  }
  std::vector<BatchEntry> entries;
  for (size_t index = 0; index < names.size(); ++index) {
    context.progress.report("Checking the batches",
                            static_cast<double>(index) / static_cast<double>(names.size()));
    try {
      entries.push_back(
          {names[index], sharedReportOn(context, source.at(context, index), isQuick)});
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

Coverage BatchEntry::coverage() const {
  return report && report->refusals.empty() ? report->coverage() : Coverage{.missed = "tensors"};
}

bool CheckedDump::isPartial() const {
  return std::ranges::any_of(batches, [](const BatchEntry& entry) {
    return entry.report && std::ranges::any_of(entry.report->results, &AreaResult::isPartial);
  });
}

OptionList optionsOfDumpAmong(const Context& context, const session::Session& session,
                              const Dump& dump, const OptionList& carried) {
  Settings settings = session.settings();
  for (const Option* option : carried) {
    settings.unset(*option);
  }
  OptionList own;
  try {
    if (!carried.empty()) {
      const intake::Batch batch =
          session.with(settings).batchesOf(dump, context.progress).at(context, 0);
      std::ranges::copy_if(carried, std::back_inserter(own), [&batch](const Option* option) {
        return batch.settings.isFrom(*option, Source::Dump);
      });
    }
  } catch (const Error&) {
    // The check says what is wrong with the dump.
    return {};
  }
  return own;
}

CheckedDump checkForWindow(const Context& context, session::Session session,
                           const session::Locator& locator, const Dump* dump,
                           const CheckedDump& earlier, bool isQuick) {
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
  const bool reportsHold = earlier.batch && !earlier.isPartial() &&
                           checked.tokenizer == earlier.tokenizer &&
                           differOnlyInBatch(settings, earlier.settings);
  checked.batches = reportsHold ? earlier.batches : surveyBatches(context, source, isQuick);
  size_t chosen = batchToOpen(checked.batches, earlier.batch.get());
  try {
    chosen = settings.has(options::batch) ? source.chosen() : chosen;
  } catch (const Error& error) {
    checked.refused.emplace_back(&options::batch, error.what());
  }
  checked.batch = std::make_shared<const intake::Batch>(source.at(context, chosen));
  BatchEntry& entry = checked.batches[chosen];
  if (!entry.report) {
    entry.report = sharedReportOn(context, *checked.batch, isQuick);
  }
  checked.report = entry.report;
  return checked;
}

}  // namespace batchscope::gui
