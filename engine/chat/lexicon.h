#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/chat/family.h"
#include "engine/tokenizer/load.h"
#include "kernels/chat/markers.h"

namespace batchscope::chat {

/// A family in the terms of one vocabulary and its model.
struct Format {
  Family family;
  Grammar grammar;  ///< Its stop ids lack the EOS, which the settings of each batch give.
  bool isInTemplate = false;
  bool mayHaveOwnRoles = false;  ///< The template has the family's markers, but not its assistant.
  bool needsStart = false;  ///< The model's chats open with BOS, or with the family's own start.
};

/// The markers of all chat families in one vocabulary. It takes some milliseconds to make, so a
/// session keeps it.
class Lexicon {
 public:
  /// Throws Error if --chat-marker describes no family.
  Lexicon(tokenizer::SharedTokenizer tokenizer, const Settings& settings);

  bool isMadeFor(const Settings& settings) const;

  const tokenizer::Tokenizer& tokenizer() const { return tokenizer_->tokenizer; }

  /// The user's own family, if there is one, comes first.
  const std::vector<Format>& formats() const { return formats_; }

  /// Returns the format that the model's template writes, or null if that is not known.
  const Format* ofTemplate() const;

  /// Returns whether the model has a chat template that may belong to no known family.
  bool hasUnknownTemplate() const;

  /// Returns the text of a spelling.
  const std::string& textOf(int64_t spelling) const { return texts_.at(spelling - 1); }

  /// Returns the alphabet in which the EOS and BOS of these settings are marked.
  Alphabet alphabetFor(const Settings& settings) const;

 private:
  void addFormats(const Settings& settings);
  void markTokens();
  void addMeanings(Format& format) const;
  void addForeignMeanings(Format& format) const;

  tokenizer::SharedTokenizer tokenizer_;
  std::vector<std::string> customEntries_;
  std::vector<Format> formats_;
  std::vector<std::string> texts_;  ///< They are sorted.
  /// For each text, this is the id of the added token that it begins with, or -1.
  std::vector<int64_t> leadingIds_;
  Alphabet alphabet_;
};

using SharedLexicon = std::shared_ptr<const Lexicon>;

}  // namespace batchscope::chat
