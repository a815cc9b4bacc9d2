#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/formats/tree.h"

namespace batchscope::tokenizer {

/// A piece as its vocabulary holds it.
struct PieceView {
  std::string_view text;
  bool isAdded = false;
  bool isSpecial = false;
};

/// A piece on its way through the steps of a decoder.
struct Piece {
  std::string text;
  bool isAdded = false;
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
  std::string pattern;  ///< The step looks for this prefix, suffix or character.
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

  /// Throws Error, naming the type, for a type of decoder that we do not know. A null description
  /// joins the pieces by spaces.
  explicit Decoder(const formats::Value& description);

  std::string decode(std::vector<Piece> pieces) const;

  /// Returns a piece's own bytes, whatever its neighbours are. They need not be whole characters.
  std::string bytesOf(PieceView piece) const;

  /// Returns what a piece adds to running text, which is its bytes with word markers turned into
  /// spaces.
  std::string runningBytesOf(PieceView piece) const;

  bool isByteLevel() const { return stepOf(DecoderStep::Kind::ByteLevel) != nullptr; }

 private:
  void addSteps(const formats::Value& description);
  const DecoderStep* stepOf(DecoderStep::Kind kind) const;

  std::vector<DecoderStep> steps_;
  bool isNull_ = true;
};

}  // namespace batchscope::tokenizer
