#include "engine/positions/check.h"

#include <algorithm>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/intake/rows.h"
#include "engine/positions/comparison.h"
#include "engine/positions/declarations.h"
#include "engine/positions/prompt_rules.h"
#include "engine/positions/side_rules.h"

namespace batchscope::positions {
namespace {

constexpr int lastStage = 4;

void skipStagesAfter(int stage, const std::string& lack, std::vector<Unchecked>& unchecked) {
  for (const rules::StagedRule& each : rules::staged) {
    if (each.stage > stage) {
      unchecked.push_back({each.rule, lack});
    }
  }
}

void skipComparison(const std::string& lack, std::vector<Unchecked>& unchecked) {
  for (const Rule* rule :
       {&rules::textRow, &rules::timeCollapsed, &rules::textOverlap, &rules::otherVariant,
        &rules::noRestart, &rules::offset, &rules::mismatch}) {
    unchecked.push_back({rule, lack});
  }
}

/// For position ids that have not 3 or 4 axes.
void checkFlatIds(const Prompt& prompt, const intake::Field& field, Verdicts& verdicts) {
  const Shape shape = intake::asRows(field.tensor()->shape());
  if (shape == Shape{prompt.rows, prompt.width} || shape == Shape{1, prompt.width}) {
    reportOneDimensional(prompt, field.origin, field.origin + " has one id for each token",
                         verdicts);
    return;
  }
  verdicts.add(
      rules::shape, field.origin,
      fmt::format("{0} has the shape {1}, where [3, {2}, {3}] or [4, {2}, {3}] was expected",
                  field.origin, shapeText(field.tensor()->shape()), prompt.rows, prompt.width));
}

CheckedPositions checkAs(const Context& context, const intake::Batch& batch,
                         intake::Reading reading) {
  CheckedPositions checked{
      .prepared = std::make_shared<const PreparedPrompt>(preparePrompt(context, batch, reading))};
  const PreparedPrompt& prepared = *checked.prepared;
  const Prompt& prompt = prepared.prompt;
  PositionsSummary& summary = checked.summary;
  summary = {prompt.model.name, prompt.model.isGuessed, prompt.wasExpanded};

  Verdicts verdicts(prompt);
  const int stage = checkPrompt(context.device, prepared, true, verdicts);
  const bool isSound = stage + 1 == lastStage && !verdicts.hasError();
  const intake::Field* dumped = prepared.batch.find(intake::roles::positions);
  if (!isSound) {
    skipStagesAfter(stage, "placeholders that fit their markers and grids", summary.unchecked);
  } else {
    checkSideTensors(context, prepared, verdicts, summary.unchecked);
  }

  if (prepared.dumpedAxes) {
    const Comparison comparison(context, prepared);
    checked.dumped = comparison.dumped().positions;
    summary.closest = comparison.closest().variant;
    if (isSound) {
      if (prompt.rows > 0 && dumped->tensor()->rank() == 3 &&
          prepared.dumpedAxes->row > prepared.dumpedAxes->axis) {
        verdicts.add(
            rules::axisOrder, dumped->origin,
            fmt::format(
                "{} has the rows first, as {}, where the axes t, h and w were expected first",
                dumped->origin, shapeText(dumped->tensor()->shape())));
      }
      comparison.report(verdicts);
      summary.wasCompared = true;
      summary.matches = comparison.matches();
    }
  } else if (isSound) {
    if (dumped != nullptr) {
      checkFlatIds(prompt, *dumped, verdicts);
    }
    skipComparison("position_ids of 3 or 4 axes", summary.unchecked);
  }
  summary.findings = std::move(verdicts.findings());
  return checked;
}

bool isAccepted(const PositionsSummary& summary) {
  return std::ranges::count(summary.matches, summary.closest) > 0;
}

/// The two omni models have the same ids and tensors, so only dumped ids can tell them apart.
std::optional<CheckedPositions> checkAsOtherOmni(const Context& context, const intake::Batch& batch,
                                                 const PositionsSummary& guessed) {
  if (!guessed.isGuessed || guessed.model != "qwen2.5-omni" || !guessed.wasCompared ||
      isAccepted(guessed)) {
    return std::nullopt;
  }
  intake::Batch other = batch;
  other.settings.setText(modelOption, "qwen3-omni", Source::Model);
  CheckedPositions checked = checkAs(context, other, intake::Reading::AsNumbered);
  return isAccepted(checked.summary) ? std::optional(std::move(checked)) : std::nullopt;
}

/// With 3 or 4 rows, the shape cannot tell which axis is which.
bool mayBeSwapped(const CheckedPositions& checked) {
  const PreparedPrompt& prepared = *checked.prepared;
  return checked.summary.wasCompared && !isAccepted(checked.summary) && prepared.dumpedAxes &&
         prepared.dumpedAxes->axes == prepared.prompt.rows;
}

}  // namespace

std::string PositionsSummary::headline() const {
  std::string text = model.empty() ? "not supported" : model + (isGuessed ? " (guessed)" : "");
  if (wasCompared) {
    text += "; the dump matches " + (matches.empty() ? "no variant" : listed(namesOf(matches)));
  }
  return text;
}

void PositionsSummary::writeJson(JsonWriter& json) const {
  json.key("positions").beginObject();
  if (!model.empty()) {
    json.key("model").text(model);
  }
  if (wasCompared) {
    json.key("matches").texts(namesOf(matches));
  }
  json.endObject();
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
    CheckedPositions checked = checkAs(context, batch, intake::Reading::AsNumbered);
    if (mayBeSwapped(checked)) {
      if (CheckedPositions swapped = checkAs(context, batch, intake::Reading::AsNumberedRowsFirst);
          isAccepted(swapped.summary)) {
        return swapped;
      }
    }
    if (std::optional<CheckedPositions> other = checkAsOtherOmni(context, batch, checked.summary)) {
      return *other;
    }
    return checked;
  } catch (const Unsupported& reason) {
    CheckedPositions checked;
    Finding& finding = checked.summary.findings.emplace_back(rules::unsupported);
    const std::string_view why = reason.what();
    finding.message =
        (why.starts_with("has ") ? "the batch " : "") + std::string(why.substr(0, why.size() - 1));
    skipStagesAfter(0, "a batch whose position ids can be computed", checked.summary.unchecked);
    return checked;
  }
}

}  // namespace batchscope::positions
