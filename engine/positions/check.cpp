#include "engine/positions/check.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/positions/comparison.h"
#include "engine/positions/declarations.h"
#include "engine/positions/rules/families.h"
#include "engine/positions/rules/inspection.h"
#include "kernels/common/marks.h"

namespace batchscope::positions {
namespace {

struct Attempt {
  CheckedPositions checked;
  bool hasAsManyRowsAsAxes = false;
  bool isAccepted = false;
  bool hasUnknownPlaceholders = false;

  bool wasRejected() const { return checked.summary.wasJudged && !isAccepted; }
};

/// Returns whether the dumped ids lay out a run of one id as an image, in a batch that has neither
/// grids nor the placeholders of the guessed model. The guessed model is then the wrong one.
bool showsUnknownPlaceholders(Device& device, const Prompt& prompt, const Comparison& comparison) {
  return prompt.model.isGuessed && prompt.grids.areAbsent() && prompt.markers.empty() &&
         countMarked(device, comparison.stepMarks(), StepMark::SpreadsOneId) > 0;
}

std::vector<Stretch> visionStretchesOf(const Prompt& prompt) {
  std::vector<Stretch> stretches;
  for (const Segment& segment : prompt.segments) {
    if (segment.isVision() && !prompt.wasExpanded) {
      stretches.push_back({prompt.slotsOfTokens(segment.tokens), captionOf(segment)});
    }
  }
  return stretches;
}

Attempt checkAs(const Context& context, const intake::Batch& batch, Interpretation interpretation) {
  const PreparedPrompt prepared = interpretation.prepare(context, batch);
  const Prompt& prompt = prepared.prompt;
  const std::unique_ptr<const Comparison> comparison =
      prepared.dumpedAxes ? std::make_unique<const Comparison>(context, prepared) : nullptr;
  Inspection check(context, prepared, comparison.get(), true);
  const bool isSound = runFamilies(check, Stage::Numbering);
  const bool wasJudged = comparison && isSound;
  const bool isAccepted =
      wasJudged && (prompt.lacksGrids() ? !check.hasError() : comparison->isAccepted());
  Verdicts verdicts = check.finish();

  PositionsSummary summary{.model = prompt.model.name,
                           .isGuessed = prompt.model.isGuessed,
                           .wasExpanded = prompt.wasExpanded,
                           .wasJudged = wasJudged,
                           .wasCompared = wasJudged && !prompt.lacksGrids(),
                           .closest = comparison ? comparison->closest().variant : nullptr,
                           .interpretation = interpretation,
                           .harmsTime = std::ranges::any_of(verdicts.findings, concernsVideoTime)};
  if (summary.wasCompared) {
    summary.matches = comparison->matches();
  }
  return {
      {std::move(summary), std::move(verdicts), visionStretchesOf(prompt)},
      prepared.dumpedAxes && prepared.dumpedAxes->axes == prompt.rows,
      isAccepted,
      wasJudged && !isAccepted && showsUnknownPlaceholders(context.device, prompt, *comparison)};
}

/// With 3 or 4 rows, the shape cannot tell which axis is which, and the trainer's habit is tried
/// first.
Interpretation likeliestInterpretationOf(const intake::Batch& batch) {
  if (trainerStoresRowsFirst(batch) && intake::isCollated(batch)) {
    const intake::SlotFields fields = intake::findSlotFields(batch);
    if (fields.axisPositions != nullptr && fields.axes.axes == fields.rows) {
      return {.reading = intake::Reading::AsNumberedRowsFirst};
    }
  }
  return {};
}

/// Returns the other readings that could explain ids which match no accepted variant.
std::vector<Interpretation> alternativesTo(const Attempt& first) {
  std::vector<Interpretation> others;
  const PositionsSummary& summary = first.checked.summary;
  const intake::Reading reading = summary.interpretation.reading;
  if (first.wasRejected() && first.hasAsManyRowsAsAxes) {
    others.push_back({.reading = reading == intake::Reading::AsNumbered
                                     ? intake::Reading::AsNumberedRowsFirst
                                     : intake::Reading::AsNumbered});
  }
  // The two omni models have the same ids and tensors, so only dumped ids can tell them apart.
  if (first.wasRejected() && summary.isGuessed && summary.model == "qwen2.5-omni") {
    others.push_back({.reading = reading, .model = "qwen3-omni"});
  }
  return others;
}

}  // namespace

PreparedPrompt Interpretation::prepare(const Context& context, const intake::Batch& batch) const {
  if (model.empty()) {
    return preparePrompt(context, batch, reading);
  }
  intake::Batch named = batch;
  named.settings.setText(modelOption, std::string(model), Source::Model);
  return preparePrompt(context, named, reading);
}

std::string PositionsSummary::headline() const {
  std::string text = model.empty() ? "not supported" : model + (isGuessed ? " (guessed)" : "");
  if (wasCompared) {
    text += "; the dump matches " + (matches.empty() ? "no variant" : listed(namesOf(matches)));
  }
  return text;
}

void PositionsSummary::writeJson(JsonWriter& json) const {
  if (!model.empty()) {
    json.key("model").text(model);
  }
  if (wasCompared) {
    json.key("matches").texts(namesOf(matches));
  }
}

bool hasPositionsToCheck(const intake::Batch& batch) {
  const intake::Field* dumped = batch.find(intake::roles::positions);
  return batch.find(intake::roles::ids) != nullptr &&
         (batch.has(imageGridsRole.name()) || batch.has(videoGridsRole.name()) ||
          (dumped != nullptr && dumped->tensor()->rank() == 3) || batch.settings.has(modelOption) ||
          batch.settings.has(options::config));
}

CheckedPositions checkPositions(const Context& context, const intake::Batch& batch) {
  try {
    Attempt first = checkAs(context, batch, likeliestInterpretationOf(batch));
    for (const Interpretation& interpretation : alternativesTo(first)) {
      if (Attempt other = checkAs(context, batch, interpretation); other.isAccepted) {
        return std::move(other.checked);
      }
    }
    if (first.hasUnknownPlaceholders) {
      throw Unsupported(Unsupported::Cause::Scheme,
                        "has the position ids of an image, but no grids and none of the ids that "
                        "give a model away. Name it with --model or --config.");
    }
    return std::move(first.checked);
  } catch (const Unsupported& reason) {
    const bool leavesTensorUnjudged = reason.why() == Unsupported::Cause::Tensor ||
                                      (reason.why() == Unsupported::Cause::Model &&
                                       batch.find(intake::roles::positions) != nullptr);
    CheckedPositions checked{
        .verdicts = verdictsOnUnsupported(
            reason.what(), leavesTensorUnjudged ? Severity::Warning : Severity::Info)};
    checked.summary.whyUnsupported = checked.verdicts.findings.front().message;
    return checked;
  }
}

}  // namespace batchscope::positions
