#include "engine/trtllm/rules/sidecars.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/trtllm/rules/families.h"

namespace batchscope::trtllm {

namespace rules {

constexpr Rule sidecarShape{
    .id = "trtllm.sidecar-shape",
    .severity = Severity::Error,
    .when = "Under sampling, the shape of logits or log probabilities does not fit the prompts.",
    .why = "The tests index them by prompt and by token, and so compare the wrong values.",
    .advice =
        "Generate them again together with the results. Context logits have no rows for padding.",
};

}  // namespace rules

namespace {

struct WantedShape {
  Shape known;                         ///< These are the lengths of the first axes.
  std::vector<std::string_view> free;  ///< These are the names of the other axes.
  std::string_view reason;

  bool fits(const Shape& shape) const {
    return shape.size() == known.size() + free.size() &&
           std::equal(known.begin(), known.end(), shape.begin());
  }

  std::string text() const {
    return fmt::format("[{}{}{}]", fmt::join(known, ", "), free.empty() ? "" : ", ",
                       fmt::join(free, ", "));
  }
};

WantedShape wantedShapeOf(const ResultsCase& given) {
  const Shape beams{given.prompts->count(), given.entry.spec.beam};
  constexpr std::string_view byBeam = "each beam of each prompt";
  switch (given.entry.content) {
    case Content::ContextLogits:
      return {{given.prompts->total}, {"vocabulary"}, "each token of the prompts"};
    case Content::GenerationLogits:
      return {beams, {"steps", "vocabulary"}, byBeam};
    case Content::LogProbs:
      return {beams, {"steps"}, byBeam};
    default:
      return {beams, {}, byBeam};
  }
}

}  // namespace

std::optional<StoredArray> readSidecar(Inspection& inspection, const ResultsCase& given) {
  std::optional<StoredArray> array = readArray(inspection, given.entry.path);
  if (!array) {
    return std::nullopt;
  }
  if (!array->tensor) {
    inspection.addUnreadable(
        given.entry.path,
        fmt::format("holds values of the type {}, where float32 belongs", array->dtypeName));
    return std::nullopt;
  }
  if (!given.hasUsablePrompts()) {
    if (given.isSampling) {
      addUncheckedFor(inspection, given, {&rules::sidecarShape});
    }
    return std::nullopt;
  }
  const WantedShape wanted = wantedShapeOf(given);
  if (wanted.fits(array->shape)) {
    return array;
  }
  if (given.isSampling) {
    inspection.addOnce({rules::sidecarShape, given.entry.path,
                        fmt::format("Its shape is {}, and should be {}, with an entry for {}",
                                    shapeText(array->shape), wanted.text(), wanted.reason)});
  }
  return std::nullopt;
}

LogProbs readLogProbs(Inspection& inspection, const ResultsCase& given) {
  const std::optional<StoredArray> array = readSidecar(inspection, given);
  if (!array) {
    return {};
  }
  const std::optional<StoredElements> stored = loadElements(inspection, given.entry.path, *array);
  if (!stored) {
    return {};
  }
  Device& device = inspection.context().device;
  return {toFloat32(device, *stored).download(device),
          array->shape.size() > 2 ? array->shape[2] : 1};
}

RuleList sidecarRules() {
  return {&rules::sidecarShape};
}

}  // namespace batchscope::trtllm
