#include "engine/trtllm/rules/results.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/trtllm/rules/arrays.h"
#include "engine/trtllm/rules/families.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/trtllm/rows.h"

namespace batchscope::trtllm {

namespace rules {

constexpr Rule resultsRows{
    .id = "trtllm.results-rows",
    .severity = Severity::Error,
    .when =
        "Results are not 2-D, have not one row for each beam of each prompt, or are narrower than "
        "the longest prompt.",
    .why =
        "They were made from other prompts or with another beam width, so no row can be compared.",
    .advice = "Generate them again from this prompts file, with this beam width.",
};

constexpr Rule resultsPrompt{
    .id = "trtllm.results-prompt",
    .severity = Severity::Error,
    .when = "A row of the results does not start with its prompt.",
    .why = "The results are stale or out of order, so a correct engine fails the comparison.",
    .advice = "Generate them again from this prompts file.",
};

constexpr Rule resultsTail{
    .id = "trtllm.results-tail",
    .when = "After a beam's tokens there is an id that is neither the end id nor the pad id.",
    .why =
        "The tests take a beam to start straight after its prompt and to stop at the end id, so "
        "they compare other tokens than these.",
    .advice =
        "Check the end id, and that the writer leaves no padding between a prompt and its beam.",
};

constexpr Rule resultsShort{
    .id = "trtllm.results-short",
    .when = "The name of the results says out<N>, and they have room for fewer than N new tokens.",
    .why = "A test that generates N tokens has nothing to compare the last ones with.",
    .advice = "Generate them again with that output length.",
};

constexpr Rule unknownModel{
    .id = "trtllm.unknown-model",
    .severity = Severity::Info,
    .when = "There are results of a model whose pad id is not known.",
    .why = "Without it the prompts have no lengths, so the results cannot be held against them.",
    .advice = "Give --pad-id, and --end-id if that differs.",
};

}  // namespace rules

namespace {

/// Says what is wrong with the shape of results, or returns an empty text if it fits.
std::string shapeFaultOf(const Shape& shape, const Prompts& prompts, int64_t beam) {
  if (shape.size() != 2) {
    return fmt::format("Its shape is {}, and should be [prompts × beams, width]", shapeText(shape));
  }
  if (shape[0] % beam != 0 || shape[0] / beam != prompts.count()) {
    return fmt::format("It has {}, and should have {} for each of the {} in {}",
                       counted(shape[0], "row"), beam, counted(prompts.count(), "prompt"),
                       fileNameOf(prompts.path));
  }
  if (shape[1] < prompts.longest) {
    return fmt::format("It has {}, and the longest prompt in {} has {}",
                       counted(shape[1], "column"), fileNameOf(prompts.path),
                       counted(prompts.longest, "token"));
  }
  return {};
}

struct Offence {
  int64_t rows = 0;
  int64_t row = 0;
  int64_t column = 0;
  int64_t id = 0;
  std::string place;  ///< It is a text such as "row 3 (prompt 1, beam 1)".
};

/// Adds a finding if there are offenders. `describe(Offence)` gives its message.
template <class Describe>
void addRowFinding(Inspection& inspection, const Rule& rule, const Results& results,
                   const HostArray<int64_t>& offenders, const Describe& describe) {
  if (offenders.empty()) {
    return;
  }
  Offence offence{.row = offenders[0] / results.width,
                  .column = offenders[0] % results.width,
                  .id = results.ids[offenders[0]]};
  for (const int64_t* next = offenders.begin(); next != offenders.end(); ++offence.rows) {
    next = std::lower_bound(next, offenders.end(), (*next / results.width + 1) * results.width);
  }
  offence.place = fmt::format("row {}", offence.row);
  if (results.beam > 1) {
    offence.place += fmt::format(" (prompt {}, beam {})", offence.row / results.beam,
                                 offence.row % results.beam);
  }

  Finding finding(rule, results.path, describe(offence));
  finding.count = offence.rows;
  finding.row = offence.row;
  finding.index = offence.column;
  finding.offenders = offenders;
  inspection.addOnce(std::move(finding));
}

void checkRows(Inspection& inspection, const Results& results, const Buffer<const uint8_t>& marks) {
  Device& device = inspection.context().device;
  const Prompts& prompts = *results.prompts;
  const auto marked = [&](uint8_t mark) {
    return listMarked(device, marks, mark).download(device);
  };

  addRowFinding(inspection, rules::resultsPrompt, results, marked(TokenMark::Differs),
                [&](const Offence& first) {
                  return fmt::format("{} prompt: {} has {} at column {}, where {} has {}",
                                     countedWith(first.rows, "row", "does not start with its",
                                                 "do not start with their"),
                                     first.place, first.id, first.column, fileNameOf(prompts.path),
                                     prompts.tokensOf(first.row / results.beam)[first.column]);
                });
  addRowFinding(
      inspection, rules::resultsTail, results, marked(TokenMark::Stray), [&](const Offence& first) {
        return fmt::format("{} on after the beam: {} stops at column {}, and has {} at column {}",
                           countedWith(first.rows, "row", "goes", "go"), first.place,
                           prompts.lengths[first.row / results.beam] + results.generated[first.row],
                           first.id, first.column);
      });
}

Results measured(Inspection& inspection, const ResultsCase& given, const Shape& shape,
                 const StoredElements& stored) {
  Device& device = inspection.context().device;
  const Prompts& prompts = *given.prompts;
  const Buffer<const int64_t> ids = toInt64(device, stored);
  const Buffer<const int64_t> promptIds = upload(device, prompts.ids);
  const Buffer<const int64_t> promptLengths = upload(device, prompts.lengths);
  const BeamRows rows{.ids = ids,
                      .width = shape[1],
                      .beam = given.entry.spec.beam,
                      .steps = shape[1] - prompts.longest,
                      .promptIds = promptIds,
                      .promptWidth = prompts.width,
                      .promptLengths = promptLengths,
                      .padId = given.facts.padId.value_or(0),
                      .endId = given.facts.endId.value_or(0)};
  const MeasuredBeams beams = measureBeams(device, evenRows(device, shape[0], shape[1]), rows);

  Results results{.path = given.entry.path,
                  .prompts = given.prompts,
                  .beam = rows.beam,
                  .width = rows.width,
                  .steps = rows.steps,
                  .ids = ids.download(device),
                  .marks = beams.marks.download(device),
                  .generated = beams.generated.download(device),
                  .partings = beams.partings.download(device)};
  checkRows(inspection, results, beams.marks);
  return results;
}

}  // namespace

std::shared_ptr<const Results> readResults(Inspection& inspection, const ResultsCase& given) {
  const std::string& path = given.entry.path;
  const std::optional<StoredArray> array = readArray(inspection, path);
  if (!array || !checkIdType(inspection, path, *array)) {
    return nullptr;
  }
  if (!given.hasUsablePrompts()) {
    addUncheckedFor(
        inspection, given,
        {&rules::resultsRows, &rules::resultsPrompt, &rules::resultsTail, &rules::resultsShort});
    return nullptr;
  }
  if (std::string fault = shapeFaultOf(array->shape, *given.prompts, given.entry.spec.beam);
      !fault.empty()) {
    inspection.addOnce({rules::resultsRows, path, std::move(fault)});
    return nullptr;
  }
  const std::optional<StoredElements> stored = loadElements(inspection, path, *array);
  if (!stored) {
    return nullptr;
  }

  Results results = measured(inspection, given, array->shape, *stored);
  if (const int64_t promised = given.entry.spec.maxOutputLen; results.steps < promised) {
    inspection.addOnce(
        {rules::resultsShort, path,
         fmt::format("It has room for {} after the longest prompt, and its name says out{}",
                     counted(results.steps, "token"), promised)});
  }
  return std::make_shared<const Results>(std::move(results));
}

void addUnknownModel(Inspection& inspection, const std::string& folder) {
  inspection.addOnce(
      {rules::unknownModel, folder,
       "The pad id of this model is not known, so only the types of its results were checked"});
}

void addUncheckedFor(Inspection& inspection, const ResultsCase& given, const RuleList& passedOver) {
  const std::string lacks =
      given.facts.padId ? fmt::format("usable prompts in {}", fileNameOf(given.facts.promptsPath))
                        : fmt::format("a pad id for {}", given.entry.spec.model);
  inspection.skip(passedOver, lacks);
}

RuleList resultRules() {
  return {&rules::resultsRows, &rules::resultsPrompt, &rules::resultsTail, &rules::resultsShort,
          &rules::unknownModel};
}

}  // namespace batchscope::trtllm
