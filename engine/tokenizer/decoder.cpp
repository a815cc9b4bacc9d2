#include "engine/tokenizer/decoder.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::tokenizer {
namespace {

using formats::Value;
using formats::valueAt;
using Kind = DecoderStep::Kind;
using Pieces = std::vector<Piece>;

std::string replaced(std::string_view text, std::string_view pattern,
                     std::string_view replacement) {
  std::string result;
  for (size_t at = text.find(pattern); !pattern.empty() && at != std::string_view::npos;
       at = text.find(pattern)) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + pattern.size());
  }
  return result.append(text);
}

/// Returns the byte that a character of a byte-level piece stands for. Visible Latin-1 characters
/// stand for themselves, and U+0100 upwards for the other 68 bytes.
std::optional<char> byteOfCharacter(char32_t character) {
  static constexpr auto bytes = [] {
    std::array<std::optional<char>, 256 + 68> table;
    for (size_t byte = 0, next = 256; byte < 256; ++byte) {
      const bool isVisible = (byte >= 33 && byte <= 126) || (byte >= 161 && byte != 173);
      table.at(isVisible ? byte : next++) = static_cast<char>(byte);
    }
    return table;
  }();
  return character < bytes.size() ? bytes.at(character) : std::nullopt;
}

std::string byteLevelBytes(PieceView piece) {
  std::string bytes;
  for (std::string_view rest = piece.text; !rest.empty();) {
    const Utf8Step step = nextUtf8(rest);
    const std::optional<char> byte = byteOfCharacter(step.character.value_or(0));
    if (!byte || piece.isAdded) {
      return std::string(piece.text);
    }
    bytes += *byte;
    rest.remove_prefix(step.length);
  }
  return bytes;
}

/// Returns the byte of a piece such as `<0x0A>`, or nothing for any other piece.
std::optional<char> fallbackByte(std::string_view piece) {
  uint8_t byte = 0;
  const bool isByte = piece.size() == 6 && piece.starts_with("<0x") && piece.ends_with('>') &&
                      std::from_chars(&piece[3], &piece[5], byte, 16).ptr == &piece[5];
  return isByte ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

Pieces joinFallbackBytes(const Pieces& pieces) {
  Pieces joined;
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    std::string run;
    for (; piece != pieces.end() && fallbackByte(piece->text); ++piece) {
      run += fallbackByte(piece->text).value_or('\0');
    }
    if (run.empty()) {
      joined.push_back(*piece++);
    } else if (isValidUtf8(run)) {
      joined.push_back({run});
    } else {
      joined.insert(joined.end(), run.size(), {"\uFFFD"});
    }
  }
  return joined;
}

std::string stripped(std::string_view text, const DecoderStep& step) {
  for (int64_t left = step.start; left > 0 && !text.empty() && text.starts_with(step.pattern);
       --left) {
    text.remove_prefix(step.pattern.size());
  }
  for (int64_t left = step.stop; left > 0 && !text.empty() && text.ends_with(step.pattern);
       --left) {
    text.remove_suffix(step.pattern.size());
  }
  return std::string(text);
}

std::string spacedWordPiece(const std::string& piece, const DecoderStep& step) {
  return piece.starts_with(step.pattern) ? piece.substr(step.pattern.size()) : " " + piece;
}

std::string cleanedUp(std::string text) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> tidier{
      {{" .", "."},
       {" ?", "?"},
       {" !", "!"},
       {" ,", ","},
       {" ' ", "'"},
       {" n't", "n't"},
       {" 'm", "'m"},
       {" do not", " don't"},
       {" 's", "'s"},
       {" 've", "'ve"},
       {" 're", "'re"}}};
  for (const auto& [pattern, replacement] : tidier) {
    text = replaced(text, pattern, replacement);
  }
  return text;
}

/// Applies a step to one piece. It serves the steps that leave as many pieces as they are given.
std::string afterStep(const DecoderStep& step, const std::string& text, bool isFirst, bool isLast) {
  switch (step.kind) {
    case Kind::Strip:
      return stripped(text, step);
    case Kind::Metaspace:
      return replaced(text, step.pattern, isFirst && step.dropsFirstSpace ? "" : " ");
    case Kind::Bpe:
      return replaced(text, step.pattern, isLast ? "" : " ");
    case Kind::WordPiece: {
      const std::string spaced = isFirst ? text : spacedWordPiece(text, step);
      return step.cleansUp ? cleanedUp(spaced) : spaced;
    }
    default:
      return replaced(text, step.pattern, step.replacement);
  }
}

Pieces afterStep(const DecoderStep& step, Pieces pieces) {
  if (step.kind == Kind::ByteFallback) {
    return joinFallbackBytes(pieces);
  }
  if (step.kind == Kind::ByteLevel || step.kind == Kind::Fuse) {
    std::string whole;
    for (const Piece& piece : pieces) {
      whole += step.kind == Kind::Fuse ? piece.text : byteLevelBytes({piece.text, piece.isAdded});
    }
    return {{repairUtf8(whole)}};
  }
  for (Piece& piece : pieces) {
    piece.text = afterStep(step, piece.text, &piece == &pieces.front(), &piece == &pieces.back());
  }
  return pieces;
}

int64_t countIn(const Value& description, std::string_view key) {
  const Value value = valueAt(description, key);
  return std::holds_alternative<int64_t>(value) ? std::get<int64_t>(value) : 0;
}

DecoderStep describedStep(const std::string& type, const Value& description) {
  if (type == "ByteLevel" || type == "ByteFallback") {
    return {type == "ByteLevel" ? Kind::ByteLevel : Kind::ByteFallback};
  }
  if (type == "Fuse") {
    return {Kind::Fuse};
  }
  if (type == "Replace") {
    if (valueAt(valueAt(description, "pattern"), "String") == Value()) {
      fail(
          "has a Replace decoder with a Regex pattern, which Batchscope cannot apply. Do without "
          "--tokenizer.");
    }
    return {Kind::Replace, textAt(valueAt(description, "pattern"), "String"),
            textAt(description, "content")};
  }
  if (type == "Strip") {
    const std::string content = textAt(description, "content");
    return {Kind::Strip,
            content.empty() ? " " : content,
            {},
            countIn(description, "start"),
            countIn(description, "stop")};
  }
  if (type == "Metaspace") {
    return {.kind = Kind::Metaspace,
            .pattern = textAt(description, "replacement", "▁"),
            .dropsFirstSpace = textAt(description, "prepend_scheme") != "never" &&
                               valueAt(description, "add_prefix_space") != Value(false)};
  }
  if (type == "WordPiece") {
    return {.kind = Kind::WordPiece,
            .pattern = textAt(description, "prefix", "##"),
            .cleansUp = valueAt(description, "cleanup") != Value(false)};
  }
  if (type != "BPEDecoder") {
    fail(
        "has a decoder of the type \"{}\", which Batchscope does not know. Do without --tokenizer.",
        type);
  }
  return {Kind::Bpe, textAt(description, "suffix", "</w>")};
}

/// Refuses a decoder with too many steps or too much growth. Steps that each lengthen the text
/// would multiply its length.
void requireBoundedWork(const std::vector<DecoderStep>& steps) {
  constexpr size_t mostSteps = 64;
  constexpr size_t mostGrowth = 64;
  size_t growth = 1;
  for (const DecoderStep& step : steps) {
    if (!step.pattern.empty() && step.replacement.size() > step.pattern.size() &&
        growth <= mostGrowth) {
      growth *= (step.replacement.size() + step.pattern.size() - 1) / step.pattern.size();
    }
  }
  if (steps.size() > mostSteps || growth > mostGrowth) {
    failPastLimit(
        "has a decoder of more than {} steps, or one that makes text more than {} times as long. "
        "Do without --tokenizer.",
        mostSteps, mostGrowth);
  }
}

}  // namespace

Decoder::Decoder(const Value& description) : isNull_(description == Value()) {
  if (!isNull_) {
    addSteps(description);
    requireBoundedWork(steps_);
  }
}

void Decoder::addSteps(const Value& description) {
  const std::string type = textAt(description, "type");
  const auto* parts = formats::as<formats::List>(valueAt(description, "decoders"));
  if (type != "Sequence" || parts == nullptr) {
    steps_.push_back(describedStep(type, description));
    return;
  }
  for (const Value& part : *parts) {
    addSteps(part);
  }
}

const DecoderStep* Decoder::stepOf(Kind kind) const {
  const auto step = std::ranges::find(steps_, kind, &DecoderStep::kind);
  return step == steps_.end() ? nullptr : &*step;
}

std::string Decoder::decode(std::vector<Piece> pieces) const {
  for (const DecoderStep& step : steps_) {
    pieces = afterStep(step, std::move(pieces));
  }
  std::string text;
  for (const Piece& piece : pieces) {
    text += isNull_ && &piece != pieces.data() ? " " + piece.text : piece.text;
  }
  return text;
}

std::string Decoder::bytesOf(PieceView piece) const {
  if (piece.isAdded || stepOf(Kind::ByteLevel) != nullptr) {
    return byteLevelBytes(piece);
  }
  if (const auto byte = fallbackByte(piece.text); byte && stepOf(Kind::ByteFallback) != nullptr) {
    return {*byte};
  }
  std::string text(piece.text);
  for (const DecoderStep& step : steps_) {
    if (step.kind == Kind::Replace || step.kind == Kind::Metaspace) {
      text = afterStep(step, text, false, false);
    }
  }
  return text;
}

std::string Decoder::runningBytesOf(PieceView piece) const {
  const DecoderStep* marker =
      stepOf(Kind::WordPiece) != nullptr ? stepOf(Kind::WordPiece) : stepOf(Kind::Bpe);
  if (marker != nullptr) {
    return afterStep(*marker, bytesOf(piece), false, false);
  }
  return isNull_ ? " " + std::string(piece.text) : bytesOf(piece);
}

}  // namespace batchscope::tokenizer
