#pragma once

#include <string>
#include <vector>

#include "engine/intake/intake.h"
#include "engine/session/batch_source.h"

namespace batchscope::session {

/// The batches of one dump. `next` gives them all, or only the one that --batch names. Unlike other
/// sources it can also give any of them by its index. All its Errors name the file.
class DumpSource final : public BatchSource {
 public:
  /// `fallbacks`, such as a model's settings, count where neither `settings` nor the dump has a
  /// value. `lexicon` is null without a tokenizer.
  DumpSource(const Dump& dump, const Settings& settings, Settings fallbacks,
             chat::SharedLexicon lexicon);

  std::optional<intake::Batch> next(const Context& context) override;
  double shareDone() const override;

  /// Returns the batch that `next` will give, without making it twice. There must be one.
  const intake::Batch& peek(const Context& context);

  /// Has the checks of the batches that are yet to be made find their Traits too.
  void markAsCompared() { areCompared_ = true; }

  /// Returns the names of the batches. A dump that is one batch has one empty name.
  const std::vector<std::string>& names() const { return names_; }

  /// Returns the index of the batch that --batch names, or of the only one. Throws Error, listing
  /// the names, if there is neither.
  size_t chosen() const;

  intake::Batch at(const Context& context, size_t index) const;

 private:
  size_t count() const { return givesOne_ ? 1 : names_.size(); }

  Origin origin_;
  chat::SharedLexicon lexicon_;
  std::shared_ptr<const intake::Batch> rowOfDataset_;
  intake::Intake intake_;
  std::vector<std::string> names_;
  bool givesOne_;
  bool areCompared_ = false;
  size_t given_ = 0;
  std::optional<intake::Batch> peeked_;
};

}  // namespace batchscope::session
