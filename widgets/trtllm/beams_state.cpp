#include "widgets/trtllm/beams_state.h"

#include <algorithm>

#include "kernels/trtllm/marks.h"

namespace batchscope::widgets {

void BeamsState::setResolution(std::shared_ptr<const trtllm::Resolution> resolution,
                               tokenizer::SharedTokenizer tokenizer) {
  const auto isSame = [&](std::string_view key) {
    return resolution->pathOf(key).path == resolution_->pathOf(key).path;
  };
  const bool hasSamePrompts = resolution && resolution_ && isSame("input");
  const bool hasSameFiles = hasSamePrompts && isSame("results");
  resolution_ = std::move(resolution);
  tokenizer_ = std::move(tokenizer);
  if (selection_ && !(hasSameFiles && has(*selection_))) {
    selection_.reset();
  }
  Q_EMIT resolutionChanged(hasSamePrompts);
  Q_EMIT selectionChanged();
}

int64_t BeamsState::idAt(TokenPlace place) const {
  return place.isOfResults() ? results()->ids[rowOf(place) * results()->width + place.column]
                             : prompts()->ids[place.prompt * prompts()->width + place.column];
}

uint8_t BeamsState::marksAt(TokenPlace place) const {
  return marksOfRow(place)[place.column];
}

int64_t BeamsState::endOfRow(TokenPlace place) const {
  const std::span<const uint8_t> marks = marksOfRow(place);
  const auto last = std::ranges::find_if(
      marks.rbegin(), marks.rend(), [](uint8_t mark) { return mark != trtllm::TokenMark::Tail; });
  // A prompt that is all padding still shows its first slot.
  return std::max<int64_t>(marks.rend() - last, 1);
}

bool BeamsState::hasWrongPrompt(TokenPlace place) const {
  return std::ranges::any_of(marksOfRow(place).first(prompts()->lengths[place.prompt]),
                             [](uint8_t mark) { return (mark & trtllm::TokenMark::Differs) != 0; });
}

bool BeamsState::has(TokenPlace place) const {
  if (place.prompt < 0 || place.prompt >= promptCount() || place.beam < TokenPlace::promptItself ||
      place.beam >= beamCount()) {
    return false;
  }
  const bool isDrawnElsewhere = place.isOfResults() && stepOf(place) < 0 && !hasWrongPrompt(place);
  return place.column >= 0 && place.column < endOfRow(place) && !isDrawnElsewhere;
}

void BeamsState::select(std::optional<TokenPlace> place) {
  selection_ = place;
  Q_EMIT selectionChanged();
}

std::span<const uint8_t> BeamsState::marksOfRow(TokenPlace place) const {
  const int64_t width = place.isOfResults() ? results()->width : prompts()->width;
  const uint8_t* first = place.isOfResults() ? results()->marks.data() + rowOf(place) * width
                                             : prompts()->marks.data() + place.prompt * width;
  return {first, static_cast<size_t>(width)};
}

}  // namespace batchscope::widgets
