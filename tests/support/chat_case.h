#pragma once

// Chats that are written as text, and a toy model that tokenizes them.

#include <map>
#include <string>
#include <vector>

#include "tests/support/builders.h"
#include "tests/support/checking.h"

namespace batchscope::test {

struct ModelSpec {
  std::vector<std::string> markers;  ///< These are added tokens, as <bos>, <eos> and <pad> are.
  std::string chatTemplate;
  std::vector<std::string>
      pieces;  ///< These are ordinary tokens, besides a few words and all bytes.
  std::string eos = "<eos>";
  std::string pad = "<pad>";
  bool isByteLevel = true;  ///< Otherwise it is like SentencePiece.
};

/// Returns the spec of a model with ChatML's tokens and template.
ModelSpec chatMlModel();

/// In a text, ⟦ and ⟧ enclose what is trained, ¦ cuts a token in two, and ‖ ends the real slots.
struct EncodedText {
  Ints ids;
  std::vector<bool> isTrained;
  int64_t realLength = 0;
};

/// A model's folder. Its tokenizer always takes the longest piece that fits.
class ToyModel {
 public:
  explicit ToyModel(const ModelSpec& spec);

  std::string folder() const { return scratch_.path(""); }

  void write(std::string_view name, std::string_view content) const {
    scratch_.write(name, content);
  }

  int64_t idOf(const std::string& piece) const { return ids_.at(piece); }

  int64_t size() const { return std::ssize(ids_); }

  EncodedText encode(std::string_view text) const;

  /// Returns input_ids, labels and attention_mask, padded on the right.
  std::vector<NamedTensor> batchOf(const std::vector<std::string>& rows) const;

  /// Returns that batch as JSON.
  std::string jsonOf(const std::vector<std::string>& rows) const;

  BatchReport check(const std::vector<NamedTensor>& tensors, const std::string& flagWords = {},
                    Device& device = strictContext().device) const;

  BatchReport check(const std::vector<std::string>& rows, const std::string& flagWords = {}) const {
    return check(batchOf(rows), flagWords);
  }

 private:
  Scratch scratch_;
  std::map<std::string, int64_t> ids_;
  int64_t padId_ = 0;
};

/// Throws if the batch has no chats.
chat::Summary chatsOf(const BatchReport& report);

/// Returns a text such as "E mask-offset:late x2; W stop-missing:cut-off".
QString causesOf(const BatchReport& report);

}  // namespace batchscope::test
