#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/tokenizer/decoder.h"
#include "kernels/common/text_search.h"

namespace batchscope::tokenizer {

/// The pieces of a tokenizer by their ids. Their texts lie end to end, since there are very many.
class Vocabulary {
 public:
  /// Throws Error for a piece without a text or an id.
  void add(std::optional<std::string_view> text, const formats::Value& id, bool isAdded = false,
           bool isSpecial = false);

  /// Returns one more than the greatest id.
  int64_t size() const { return std::ssize(entries_); }

  std::optional<PieceView> pieceOf(int64_t id) const {
    if (id < 0 || id >= size() || !entries_[id].exists) {
      return std::nullopt;
    }
    const Entry& entry = entries_[id];
    return PieceView{std::string_view(texts_).substr(entry.offset, entry.length), entry.isAdded,
                     entry.isSpecial};
  }

 private:
  struct Entry {
    uint32_t offset = 0;
    uint32_t length = 0;
    bool exists = false;
    bool isAdded = false;
    bool isSpecial = false;
  };

  std::vector<Entry> entries_;
  std::string texts_;
};

/// Turns ids into text, going by a Hugging Face tokenizer.json. It does not tokenize.
class Tokenizer {
 public:
  /// `root` is the parsed file, and `vocabulary` is its model.vocab. Throws Error if it is no
  /// tokenizer.
  Tokenizer(const formats::Value& root, Vocabulary vocabulary);

  /// Returns the piece of an id, or nothing for an id that has none, such as -100.
  std::optional<PieceView> pieceOf(int64_t id) const { return vocabulary_.pieceOf(id); }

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
  void gatherTexts();

  Vocabulary vocabulary_;
  Decoder decoder_;
  TokenTexts texts_;
};

/// Returns a text in which valid UTF-8 stays as it is, and any other byte becomes an escape.
std::string withBytesEscaped(std::string_view bytes);

}  // namespace batchscope::tokenizer
