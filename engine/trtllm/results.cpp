#include "engine/trtllm/results.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/trtllm/arrays.h"
#include "engine/trtllm/rules.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/trtllm/rows.h"

namespace batchscope::trtllm {
namespace {

/// Empty if the shape fits.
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
  std::string place;  ///< "row 3 (prompt 1, beam 1)"
};

/// `describe(Offence)` gives the message.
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

  Finding finding = findingAbout(rule, results.path, describe(offence));
  finding.count = offence.rows;
  finding.row = offence.row;
  finding.index = offence.column;
  finding.offenders = offenders;
  inspection.add(std::move(finding));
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
    inspection.add(rules::resultsRows, path, std::move(fault));
    return nullptr;
  }
  const std::optional<StoredElements> stored = loadElements(inspection, path, *array);
  if (!stored) {
    return nullptr;
  }

  Results results = measured(inspection, given, array->shape, *stored);
  if (const int64_t promised = given.entry.spec.maxOutputLen; results.steps < promised) {
    inspection.add(
        rules::resultsShort, path,
        fmt::format("It has room for {} after the longest prompt, and its name says out{}",
                    counted(results.steps, "token"), promised));
  }
  return std::make_shared<const Results>(std::move(results));
}

void addUnknownModel(Inspection& inspection, const std::string& folder) {
  inspection.add(
      rules::unknownModel, folder,
      "The pad id of this model is not known, so only the types of its results were checked");
}

void addUncheckedFor(Inspection& inspection, const ResultsCase& given,
                     const std::vector<const Rule*>& passedOver) {
  const std::string lacks =
      given.facts.padId ? fmt::format("usable prompts in {}", fileNameOf(given.facts.promptsPath))
                        : fmt::format("a pad id for {}", given.entry.spec.model);
  for (const Rule* rule : passedOver) {
    inspection.addUnchecked(*rule, lacks);
  }
}

}  // namespace batchscope::trtllm
