#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/tokenizer/decoder.h"
#include "kernels/common/text_search.h"

namespace batchscope::tokenizer {

/// Turns ids into text, going by a Hugging Face tokenizer.json. It does not tokenize.
class Tokenizer {
 public:
  /// `root` is the parsed file. Throws Error if it is no tokenizer.
  explicit Tokenizer(const formats::Value& root);

  /// Returns the piece of an id, or null for an id that has none, such as -100.
  const Piece* pieceOf(int64_t id) const;
  std::optional<int64_t> idOf(std::string_view piece) const;

  std::string decode(std::span<const int64_t> ids, bool skipSpecial) const;

  /// Returns what a token's cell shows. A byte that is no character by itself reads as `\xe6`.
  std::string display(int64_t id) const;

  /// Returns what each id adds to running text, for searching and for laying out text token by
  /// token.
  const TokenTexts& texts() const { return texts_; }

  std::string_view runningTextOf(int64_t id) const;

  /// Returns whether it may put a space in front of a text, as SentencePiece does.
  bool mayAddSpaces() const { return !decoder_.isByteLevel(); }

 private:
  void setPiece(const formats::Value& id, Piece piece);
  void readVocabulary(const formats::Value& vocabulary);
  void gatherTexts();

  std::vector<std::optional<Piece>> pieces_;
  Decoder decoder_;
  TokenTexts texts_;
};

/// Returns a text in which valid UTF-8 stays as it is, and any other byte becomes an escape.
std::string withBytesEscaped(std::string_view bytes);

}  // namespace batchscope::tokenizer
