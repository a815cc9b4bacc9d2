#include "app/gui/document/intake_job.h"

#include <algorithm>
#include <functional>

#include "engine/bev/input.h"
#include "engine/check/check.h"
#include "engine/core/error.h"
#include "engine/samples/samples.h"
#include "engine/samples/vocabulary.h"

namespace batchscope::gui {
namespace {

constexpr const char* sampleTokenizerName = "built in";

tokenizer::SharedTokenizer tokenizerFor(const Origin& origin, const Settings& settings,
                                        const tokenizer::SharedTokenizer& current,
                                        Progress& progress) {
  if (settings.has(options::tokenizer)) {
    const std::string source = settings.text(options::tokenizer);
    return current && current->source == source ? current
                                                : tokenizer::loadTokenizer(source, progress);
  }
  if (origin.isSample && samples::named(origin.name).hasText) {
    return tokenizer::tokenizerFromText(sampleTokenizerName, samples::tokenizerJson(), progress);
  }
  return nullptr;
}

std::vector<BatchEntry> surveyBatches(const Context& context, const intake::Intake& intake) {
  std::vector<BatchEntry> entries;
  const std::vector<std::string> names = intake.batchNames();
  for (size_t index = 0; index < names.size(); ++index) {
    BatchEntry& entry = entries.emplace_back(BatchEntry{names[index]});
    if (names.size() == 1) {
      break;
    }
    context.progress.report("Checking the batches",
                            static_cast<double>(index) / static_cast<double>(names.size()));
    try {
      entry.worst = worstOf(checkBatch(context, completeBatch(context, intake, index)).findings);
    } catch (const Error&) {
      // Opening that batch says why.
      entry.worst = Severity::Error;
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

IntakeResult runIntake(const Context& context, const Origin& origin, const Dump& dump,
                       const Settings& settings, const IntakeResult& earlier) {
  IntakeResult result{.tokenizer = earlier.tokenizer, .settings = settings};
  const auto attempt = [&result](const Option& option, const std::function<void()>& use) {
    try {
      use();
    } catch (const Error& error) {
      result.refused.emplace_back(&option, error.what());
    }
  };
  attempt(options::tokenizer, [&] {
    result.tokenizer = tokenizerFor(origin, settings, earlier.tokenizer, context.progress);
  });

  aboutFile(dump.source, [&] {
    const intake::Intake intake(dump, settings,
                                result.tokenizer ? result.tokenizer->settings : Settings());
    const bool surveyHolds = earlier.batch && differOnlyInBatch(settings, earlier.settings);
    result.batches = surveyHolds ? earlier.batches : surveyBatches(context, intake);
    size_t chosen = batchToOpen(result.batches, earlier.batch.get());
    if (settings.has(options::batch)) {
      attempt(options::batch,
              [&] { chosen = aboutFile(dump.source, [&] { return intake.chosenBatch(); }); });
    }
    intake::Batch batch = completeBatch(context, intake, chosen);
    bev::showStoredBounds(context, batch);
    result.batch = std::make_shared<const intake::Batch>(std::move(batch));
  });
  return result;
}

}  // namespace batchscope::gui
