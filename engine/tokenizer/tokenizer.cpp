#include "engine/tokenizer/tokenizer.h"

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::tokenizer {
namespace {

using formats::as;
using formats::valueAt;

constexpr int64_t mostTokenIds = 4'000'000;

[[noreturn]] void failNoTokenizer(std::string_view problem) {
  fail("is no tokenizer.json: {}. Name the one that save_pretrained writes.", problem);
}

std::string pieceText(const formats::Value& value) {
  const auto* text = as<std::string>(value);
  if (text == nullptr) {
    failNoTokenizer("a token has no text");
  }
  return *text;
}

}  // namespace

Tokenizer::Tokenizer(const formats::Value& root) : decoder_(valueAt(root, "decoder")) {
  readVocabulary(valueAt(valueAt(root, "model"), "vocab"));
  if (const auto* added = as<formats::List>(valueAt(root, "added_tokens"))) {
    for (const formats::Value& token : *added) {
      setPiece(valueAt(token, "id"), {pieceText(valueAt(token, "content")), true,
                                      valueAt(token, "special") == formats::Value(true)});
    }
  }
  gatherTexts();
}

void Tokenizer::readVocabulary(const formats::Value& vocabulary) {
  if (const auto* idOfPiece = as<formats::Dict>(vocabulary)) {
    for (const auto& [piece, id] : *idOfPiece) {
      setPiece(id, {pieceText(piece)});
    }
  } else if (const auto* scoredPieces = as<formats::List>(vocabulary)) {
    for (const formats::Value& item : *scoredPieces) {
      const auto* pair = as<formats::List>(item);
      setPiece(std::ssize(pieces_),
               {pieceText(pair != nullptr && !pair->empty() ? pair->front() : item)});
    }
  } else {
    failNoTokenizer("it has no model.vocab");
  }
}

void Tokenizer::setPiece(const formats::Value& id, Piece piece) {
  const auto* number = std::get_if<int64_t>(&id);
  if (number == nullptr || *number < 0 || *number >= mostTokenIds) {
    failNoTokenizer(fmt::format("a token has no id from 0 to {}", mostTokenIds - 1));
  }
  pieces_.resize(std::max<int64_t>(std::ssize(pieces_), *number + 1));
  pieces_[*number] = std::move(piece);
}

void Tokenizer::gatherTexts() {
  std::string all;
  texts_.offsets = HostArray<int64_t>(std::ssize(pieces_) + 1);
  texts_.offsets[0] = 0;
  for (int64_t id = 0; id < std::ssize(pieces_); ++id) {
    if (const Piece* piece = pieceOf(id)) {
      all += decoder_.runningBytesOf(*piece);
    }
    texts_.offsets[id + 1] = std::ssize(all);
  }
  texts_.bytes = HostArray<char>::copyOf(all).as<uint8_t>();
}

const Piece* Tokenizer::pieceOf(int64_t id) const {
  if (id < 0 || id >= std::ssize(pieces_)) {
    return nullptr;
  }
  const std::optional<Piece>& piece = pieces_[id];
  return piece ? &*piece : nullptr;
}

std::optional<int64_t> Tokenizer::idOf(std::string_view piece) const {
  // The search starts from the end, where the added tokens are.
  for (int64_t id = std::ssize(pieces_) - 1; id >= 0; --id) {
    if (pieceOf(id) != nullptr && pieceOf(id)->text == piece) {
      return id;
    }
  }
  return std::nullopt;
}

std::string Tokenizer::decode(std::span<const int64_t> ids, bool skipSpecial) const {
  std::vector<Piece> pieces;
  for (const int64_t id : ids) {
    const Piece* piece = pieceOf(id);
    if (piece != nullptr && (!skipSpecial || !piece->isSpecial)) {
      pieces.push_back(*piece);
    }
  }
  return decoder_.decode(std::move(pieces));
}

std::string Tokenizer::display(int64_t id) const {
  const Piece* piece = pieceOf(id);
  return piece != nullptr ? withBytesEscaped(decoder_.bytesOf(*piece)) : fmt::format("<{}>", id);
}

std::string_view Tokenizer::runningTextOf(int64_t id) const {
  if (pieceOf(id) == nullptr) {
    return {};
  }
  return {reinterpret_cast<const char*>(texts_.bytes.data()) + texts_.offsets[id],
          static_cast<size_t>(texts_.offsets[id + 1] - texts_.offsets[id])};
}

std::string withBytesEscaped(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const Utf8Step step = nextUtf8(bytes);
    const std::string_view taken = bytes.substr(0, step.character ? step.length : 1);
    text += step.character ? std::string(taken)
                           : fmt::format("\\x{:02x}", static_cast<uint8_t>(taken.front()));
    bytes.remove_prefix(taken.size());
  }
  return text;
}

}  // namespace batchscope::tokenizer
