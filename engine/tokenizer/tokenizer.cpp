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

}  // namespace

void Vocabulary::add(std::optional<std::string_view> text, const formats::Value& id, bool isAdded,
                     bool isSpecial) {
  const auto* number = std::get_if<int64_t>(&id);
  if (!text) {
    failNoTokenizer("a token has no text");
  }
  if (number == nullptr || *number < 0 || *number >= mostTokenIds) {
    failNoTokenizer(fmt::format("a token has no id from 0 to {}", mostTokenIds - 1));
  }
  entries_.resize(std::max(size(), *number + 1));
  // A file has at most a gibibyte, so its texts fit.
  entries_[*number] = {static_cast<uint32_t>(texts_.size()), static_cast<uint32_t>(text->size()),
                       true, isAdded, isSpecial};
  texts_ += *text;
}

Tokenizer::Tokenizer(const formats::Value& root, Vocabulary vocabulary)
    : vocabulary_(std::move(vocabulary)), decoder_(valueAt(root, "decoder")) {
  const formats::Value table = valueAt(valueAt(root, "model"), "vocab");
  if (as<formats::Dict>(table) == nullptr && as<formats::List>(table) == nullptr) {
    failNoTokenizer("it has no model.vocab");
  }
  if (const auto* added = as<formats::List>(valueAt(root, "added_tokens"))) {
    for (const formats::Value& token : *added) {
      const auto* text = as<std::string>(valueAt(token, "content"));
      vocabulary_.add(text != nullptr ? std::optional<std::string_view>(*text) : std::nullopt,
                      valueAt(token, "id"), true,
                      valueAt(token, "special") == formats::Value(true));
    }
  }
  gatherTexts();
}

void Tokenizer::gatherTexts() {
  std::string all;
  texts_.offsets = HostArray<int64_t>(vocabulary_.size() + 1);
  texts_.offsets[0] = 0;
  for (int64_t id = 0; id < vocabulary_.size(); ++id) {
    if (const std::optional<PieceView> piece = pieceOf(id)) {
      all += decoder_.runningBytesOf(*piece);
    }
    texts_.offsets[id + 1] = std::ssize(all);
  }
  texts_.bytes = HostArray<char>::copyOf(all).as<uint8_t>();
}

std::optional<int64_t> Tokenizer::idOf(std::string_view piece) const {
  // The search starts from the end, where the added tokens are.
  for (int64_t id = vocabulary_.size() - 1; id >= 0; --id) {
    if (const std::optional<PieceView> own = pieceOf(id); own && own->text == piece) {
      return id;
    }
  }
  return std::nullopt;
}

std::string Tokenizer::decode(std::span<const int64_t> ids, bool skipSpecial) const {
  std::vector<Piece> pieces;
  for (const int64_t id : ids) {
    const std::optional<PieceView> piece = pieceOf(id);
    if (piece && (!skipSpecial || !piece->isSpecial)) {
      pieces.push_back({std::string(piece->text), piece->isAdded});
    }
  }
  return decoder_.decode(std::move(pieces));
}

std::string Tokenizer::display(int64_t id) const {
  const std::optional<PieceView> piece = pieceOf(id);
  return piece ? withBytesEscaped(decoder_.bytesOf(*piece)) : fmt::format("<{}>", id);
}

std::string_view Tokenizer::runningTextOf(int64_t id) const {
  if (!pieceOf(id)) {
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
