#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/formats/tree.h"

namespace batchscope::tokenizer {

struct Piece {
  std::string text;
  bool isAdded = false;
  bool isSpecial = false;
};

/// One step of the `decoder` of a tokenizer.json.
struct DecoderStep {
  enum class Kind : uint8_t {
    ByteLevel,
    ByteFallback,
    Replace,
    Fuse,
    Strip,
    Metaspace,
    WordPiece,
    Bpe
  };

  Kind kind = Kind::Fuse;
  std::string pattern;  ///< what the step looks for: a prefix, a suffix, or a character
  std::string replacement;
  int64_t start = 0;
  int64_t stop = 0;
  bool dropsFirstSpace = false;
  bool cleansUp = false;
};

/// Turns pieces into text.
class Decoder {
 public:
  Decoder() = default;

  /// Throws Error, naming it, for a type that we do not know. Null joins pieces by spaces.
  explicit Decoder(const formats::Value& description);

  std::string decode(std::vector<Piece> pieces) const;

  /// A piece's own bytes, whatever its neighbours. They need not be whole characters.
  std::string bytesOf(const Piece& piece) const;

  /// What a piece adds to running text: as bytesOf, but with word markers turned into spaces.
  std::string runningBytesOf(const Piece& piece) const;

 private:
  void addSteps(const formats::Value& description);
  const DecoderStep* stepOf(DecoderStep::Kind kind) const;

  std::vector<DecoderStep> steps_;
  bool isNull_ = true;
};

}  // namespace batchscope::tokenizer
