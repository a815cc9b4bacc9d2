#pragma once

#include <memory>
#include <optional>

#include <QObject>

#include "engine/tokenizer/load.h"
#include "engine/trtllm/resolve.h"

namespace batchscope::widgets {

/// One token of the prompts file or of the results file.
struct TokenPlace {
  static constexpr int64_t promptItself = -1;

  int64_t prompt = 0;
  int64_t beam = promptItself;
  int64_t column = 0;  ///< in its file

  bool isOfResults() const { return beam != promptItself; }

  bool operator==(const TokenPlace&) const = default;
};

/// The resolved spec that is on screen, and the token that is selected in it.
class BeamsState : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// The selection stays if the same files still have such a place.
  void setResolution(std::shared_ptr<const trtllm::Resolution> resolution,
                     tokenizer::SharedTokenizer tokenizer);

  /// Each of these may be null.
  const std::shared_ptr<const trtllm::Resolution>& resolution() const { return resolution_; }

  const trtllm::Prompts* prompts() const {
    return resolution_ ? resolution_->prompts.get() : nullptr;
  }

  const trtllm::Results* results() const {
    return resolution_ ? resolution_->results.get() : nullptr;
  }

  const tokenizer::Tokenizer* tokenizer() const {
    return tokenizer_ ? &tokenizer_->tokenizer : nullptr;
  }

  int64_t promptCount() const { return prompts() != nullptr ? prompts()->count() : 0; }

  int64_t beamCount() const { return results() != nullptr ? results()->beam : 0; }

  // These take a place that exists.
  int64_t rowOf(TokenPlace place) const { return place.prompt * beamCount() + place.beam; }

  /// Returns the step of generation, which is negative within the prompt.
  int64_t stepOf(TokenPlace place) const { return place.column - prompts()->lengths[place.prompt]; }

  int64_t idAt(TokenPlace place) const;
  uint8_t marksAt(TokenPlace place) const;

  /// Returns the column from which the row of that place holds only filler.
  int64_t endOfRow(TokenPlace place) const;

  /// Returns whether the row's copy of its prompt differs from the prompt.
  bool hasWrongPrompt(TokenPlace place) const;

  bool has(TokenPlace place) const;

  const std::optional<TokenPlace>& selection() const { return selection_; }

  void select(std::optional<TokenPlace> place);

 Q_SIGNALS:
  void resolutionChanged(bool keepsPlace);
  void selectionChanged();

 private:
  std::span<const uint8_t> marksOfRow(TokenPlace place) const;

  std::shared_ptr<const trtllm::Resolution> resolution_;
  tokenizer::SharedTokenizer tokenizer_;
  std::optional<TokenPlace> selection_;
};

}  // namespace batchscope::widgets
