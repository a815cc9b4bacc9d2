#include "widgets/trtllm/beams_details.h"

#include <cmath>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "kernels/trtllm/marks.h"
#include "widgets/common/token_text.h"

namespace batchscope::widgets {
namespace {

std::string titleOfToken(const BeamsState& state, TokenPlace place) {
  if (!place.isOfResults()) {
    return fmt::format("Prompt {}, token {}", place.prompt, place.column);
  }
  const int64_t step = state.stepOf(place);
  return step < 0 ? fmt::format("Row {}, prompt token {}", state.rowOf(place), place.column)
                  : fmt::format("Prompt {}, beam {}, step {}", place.prompt, place.beam, step);
}

void addTokenFaults(Details& details, const BeamsState& state, TokenPlace place) {
  const uint8_t marks = state.marksAt(place);
  if ((marks & trtllm::TokenMark::Differs) != 0) {
    const TokenPlace original{.prompt = place.prompt, .column = place.column};
    details.addAlarm("Expected",
                     tokenWithText(state.idAt(original), state.tokenizer()) + ", as in the prompt",
                     Severity::Error);
  } else if ((marks & trtllm::TokenMark::Stray) != 0 && place.isOfResults()) {
    details.addAlarm("Expected", "the end id or the pad id, since the beam has stopped");
  } else if ((marks & trtllm::TokenMark::Stray) != 0) {
    details.addAlarm("Expected", "the pad id, since padding has begun", Severity::Error);
  }
}

void addBeamFacts(Details& details, const BeamsState& state, TokenPlace place) {
  const int64_t row = state.rowOf(place);
  const int64_t step = state.stepOf(place);
  if (const std::optional<float> logProb = state.resolution()->logProbs.at(row, step)) {
    details.add("Log prob.", fmt::format("{} (p = {:.3g})", *logProb, std::exp(*logProb)),
                !std::isfinite(*logProb));
  }
  const TokenPlace first{place.prompt, 0, place.column};
  if (place.beam > 0 && state.idAt(first) != state.idAt(place)) {
    details.add("Beam 0 has", tokenWithText(state.idAt(first), state.tokenizer()));
  }
}

Details detailsOfSpec(const trtllm::Resolution& resolution) {
  Details details{resolution.spec.model};
  const trtllm::ModelFacts& facts = resolution.facts;
  const std::string source = facts.idsAreTokenizers ? ", the tokenizer's" : "";
  details.add("Pad id", facts.padId ? std::to_string(*facts.padId) + source : "unknown",
              !facts.padId);
  details.add("End id", facts.endId ? std::to_string(*facts.endId) + source : "unknown");
  if (resolution.hasUsablePrompts()) {
    const trtllm::Prompts& prompts = *resolution.prompts;
    details.add("Prompts", fmt::format("{}, the longest of {}", grouped(prompts.count()),
                                       counted(prompts.longest, "token")));
    details.add("Packed", counted(prompts.total, "slot"));
    const int64_t slots = prompts.count() * prompts.longest;
    details.add("Padded", fmt::format("{}, {} padding", counted(slots, "slot"),
                                      percentage(slots - prompts.total, slots)));
  }
  if (const trtllm::Results* results = resolution.results.get()) {
    const int64_t ended = std::ranges::count_if(
        results->generated, [results](int64_t count) { return count < results->steps; });
    details.add("Results", fmt::format("{} of {}", counted(results->rowCount(), "row"),
                                       counted(results->width, "column")));
    details.add("Ended",
                fmt::format("{} of {}", grouped(ended), counted(results->rowCount(), "beam")));
  }
  return details;
}

}  // namespace

Details detailsOf(const BeamsState& state) {
  const std::optional<TokenPlace>& selected = state.selection();
  if (!selected) {
    return state.resolution() ? detailsOfSpec(*state.resolution()) : Details();
  }
  constexpr qsizetype mostLetters = 600;
  Details details = detailsOfToken(state, *selected);
  if (selected->isOfResults()) {
    const int64_t row = state.rowOf(*selected);
    details.add("Beam", courseOfBeam(*state.results(), row));
    if (const std::optional<float> sum = state.resolution()->cumLogProbs.at(row, 0)) {
      details.add("Σ log prob.", fmt::format("{}", *sum));
    }
  }
  const QString text = QString::fromStdString(textOfRow(state, *selected));
  details.add(state.tokenizer() != nullptr ? "Text" : "Ids",
              (text.size() > mostLetters ? text.left(mostLetters) + "…" : text).toStdString());
  return details;
}

Details detailsOfToken(const BeamsState& state, TokenPlace place) {
  Details details{titleOfToken(state, place)};
  const uint8_t marks = state.marksAt(place);
  details.add(marks == trtllm::TokenMark::End ? "End id" : "Token",
              tokenWithText(state.idAt(place), state.tokenizer()));
  addTokenFaults(details, state, place);
  if (marks == trtllm::TokenMark::Generated || marks == trtllm::TokenMark::End) {
    addBeamFacts(details, state, place);
  }
  details.add("In the file",
              fmt::format("row {}, column {}",
                          place.isOfResults() ? state.rowOf(place) : place.prompt, place.column));
  return details;
}

std::string textOfRow(const BeamsState& state, TokenPlace place) {
  const std::span<const int64_t> ids = place.isOfResults()
                                           ? state.results()->generatedBy(state.rowOf(place))
                                           : state.prompts()->tokensOf(place.prompt);
  return state.tokenizer() != nullptr ? state.tokenizer()->decode(ids, false)
                                      : fmt::format("[{}]", fmt::join(ids, ", "));
}

std::string courseOfBeam(const trtllm::Results& results, int64_t row) {
  std::string course;
  if (row % results.beam > 0) {
    course = results.partings[row] < 0 ? "same as beam 0 · "
                                       : fmt::format("parts at step {} · ", results.partings[row]);
  }
  return course + fmt::format("{} after {}", results.hasEnded(row) ? "ends" : "runs out",
                              results.generated[row]);
}

QString logProbText(float logProb) {
  return QString::number(logProb, 'f', std::abs(logProb) < 10 ? 2 : 1).replace('-', QChar(0x2212));
}

}  // namespace batchscope::widgets
