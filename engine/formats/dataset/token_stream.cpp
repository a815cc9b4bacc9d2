// Reads files that are one stream of ids, with no index.

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/formats/dataset/bookmarks.h"
#include "engine/formats/dataset/row_readers.h"

namespace batchscope::formats {
namespace {

constexpr int32_t llmcMagicOfGpt2 = 20240520;
constexpr int32_t llmcMagicOfLlama = 20240801;
constexpr int32_t llmcMagicOfEvaluation = 20240522;
constexpr int64_t tokensPerWindow = 4096;
/// A longer document is cut, so that a file with few EOS is never held whole.
constexpr int64_t longestDocument = int64_t{1} << 20U;

struct TokenRange {
  SharedByteSource bytes;
  DType dtype = DType::UInt16;

  int64_t size() const { return bytes->size() / sizeOf(dtype); }

  Values read(IndexRange tokens) const {
    Values values{dtype, Bytes(tokens.size() * sizeOf(dtype))};
    bytes->read(tokens.begin * sizeOf(dtype), values.bytes.writable());
    return values;
  }
};

TokenRange tokensOfLlmC(const SharedByteSource& input) {
  constexpr int64_t headerBytes = 1024;
  const std::string header = input->readString(0, 12);
  const auto magic = littleEndian<int32_t>(header, 0);
  if (magic == llmcMagicOfEvaluation) {
    fail(
        "is an evaluation file of llm.c, which holds questions and no text to train on. Name a "
        "file of tokens.");
  }
  const DType dtype = magic == llmcMagicOfGpt2 ? DType::UInt16 : DType::UInt32;
  const int64_t count = littleEndian<uint32_t>(header, 8);
  if (const int64_t expected = headerBytes + count * sizeOf(dtype); expected != input->size()) {
    fail("is cut off or damaged: its header names {}, and it holds {}. Copy or build it again.",
         counted(count, "token"),
         grouped(std::max<int64_t>(input->size() - headerBytes, 0) / sizeOf(dtype)));
  }
  return {partOfInput(input, headerBytes, count * sizeOf(dtype)), dtype};
}

/// Takes the widest type in which the first ids are all small enough for a vocabulary.
DType guessTokenType(const SharedByteSource& input) {
  constexpr int64_t largestVocabulary = int64_t{1} << 21U;
  constexpr int64_t sampledTokens = 65536;
  for (const DType dtype : {DType::Int64, DType::UInt32}) {
    const TokenRange tokens{input, dtype};
    const Values first = tokens.read({0, std::min(tokens.size(), sampledTokens)});
    int64_t strays = 0;
    for (int64_t index = 0; index < first.size(); ++index) {
      strays += IndexRange{0, largestVocabulary}.contains(first.at(index)) ? 0 : 1;
    }
    // Under 1% of the ids may be out of range, since those may be the very faults that the check
    // looks for.
    if (100 * strays < first.size()) {
      return dtype;
    }
  }
  return DType::UInt16;
}

template <class Id>
std::vector<int64_t> endsOfDocumentsIn(const Values& values, const std::vector<int64_t>& eosIds) {
  const HostArray<Id> ids = values.bytes.as<Id>();
  const auto isEos = [&](int64_t index) {
    return std::ranges::find(eosIds, static_cast<int64_t>(ids[index])) != eosIds.end();
  };
  std::vector<int64_t> ends;
  for (int64_t index = 1, start = 0; index < ids.size(); ++index) {
    // Some files have EOS before each document, and so open with one.
    if ((isEos(index - 1) && !isEos(index) && index > start + 1) ||
        index - start == longestDocument) {
      ends.push_back(start = index);
    }
  }
  return ends;
}

/// Returns the end of each document that is followed by another.
std::vector<int64_t> endsOfDocuments(const Values& values, const std::vector<int64_t>& eosIds) {
  switch (sizeOf(values.dtype)) {
    case 1:
      return endsOfDocumentsIn<uint8_t>(values, eosIds);
    case 2:
      return endsOfDocumentsIn<uint16_t>(values, eosIds);
    case 4:
      return endsOfDocumentsIn<uint32_t>(values, eosIds);
    default:
      return endsOfDocumentsIn<int64_t>(values, eosIds);
  }
}

class DocumentStream final : public RowStream {
 public:
  DocumentStream(TokenRange tokens, const std::vector<int64_t>& eosIds, Bookmarks& bookmarks,
                 IndexRange rows, RowRequest request)
      : tokens_(std::move(tokens)),
        eosIds_(eosIds),
        bookmarks_(bookmarks),
        mark_(bookmarks.before(rows.begin)),
        rows_(rows),
        request_(std::move(request)) {}

  std::optional<Parcel> next() override {
    while (mark_.row < rows_.end) {
      if (mark_.byte == tokens_.bytes->size()) {
        bookmarks_.setRowCount(mark_.row);
        break;
      }
      bookmarks_.add(mark_);
      const Column ids = readDocuments();
      Parcel parcel{mark_.row, ids.offsets.size() - 1, ids.values.size(), ids.values.bytes.size(),
                    [block = blockOfIds(request_, ids)] { return block; }};
      mark_.row += parcel.rows;
      mark_.byte += parcel.storedBytes;
      if (mark_.row > rows_.begin) {
        return parcel;
      }
    }
    return std::nullopt;
  }

 private:
  Column readDocuments() const {
    const int64_t first = mark_.byte / sizeOf(tokens_.dtype);
    for (int64_t count = request_.tokensPerParcel;; count *= 2) {
      const Values values = tokens_.read({first, std::min(first + count, tokens_.size())});
      std::vector<int64_t> offsets = endsOfDocuments(values, eosIds_);
      if (first + values.size() == tokens_.size()) {
        offsets.push_back(values.size());
      }
      if (!offsets.empty()) {
        offsets.insert(offsets.begin(), 0);
        return {values.slice({0, offsets.back()}), HostArray<int64_t>::copyOf(offsets)};
      }
    }
  }

  TokenRange tokens_;
  const std::vector<int64_t>& eosIds_;
  Bookmarks& bookmarks_;
  Bookmarks::Mark mark_;
  IndexRange rows_;
  RowRequest request_;
};

class DocumentFile final : public RowFile {
 public:
  DocumentFile(RowFileInfo described, TokenRange tokens, std::vector<int64_t> eosIds)
      : RowFile(std::move(described)), tokens_(std::move(tokens)), eosIds_(std::move(eosIds)) {}

  std::optional<int64_t> rowCount() const override { return bookmarks_.rowCount(); }

  std::vector<int64_t> entrances() const override { return bookmarks_.rows(); }

  std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const override {
    return std::make_unique<DocumentStream>(tokens_, eosIds_, bookmarks_, rows, request);
  }

 private:
  TokenRange tokens_;
  std::vector<int64_t> eosIds_;
  mutable Bookmarks bookmarks_;
};

class WindowStream final : public RowStream {
 public:
  WindowStream(TokenRange tokens, IndexRange rows, RowRequest request)
      : tokens_(std::move(tokens)), rows_(rows), request_(std::move(request)) {}

  std::optional<Parcel> next() override {
    if (rows_.empty()) {
      return std::nullopt;
    }
    const int64_t rows = std::min(rows_.size(), request_.tokensPerParcel / tokensPerWindow + 1);
    const int64_t first = std::exchange(rows_.begin, rows_.begin + rows);
    const IndexRange range{first * tokensPerWindow,
                           std::min(rows_.begin * tokensPerWindow, tokens_.size())};
    return Parcel{first, rows, range.size(), 0,
                  [tokens = tokens_, request = request_, range, rows] {
                    HostArray<int64_t> offsets(rows + 1);
                    for (int64_t row = 0; row <= rows; ++row) {
                      offsets[row] = std::min(row * tokensPerWindow, range.size());
                    }
                    return blockOfIds(request, {tokens.read(range), offsets});
                  }};
  }

 private:
  TokenRange tokens_;
  IndexRange rows_;
  RowRequest request_;
};

class WindowFile final : public RowFile {
 public:
  WindowFile(RowFileInfo described, TokenRange tokens)
      : RowFile(std::move(described)), tokens_(std::move(tokens)) {}

  std::optional<int64_t> rowCount() const override {
    return (tokens_.size() + tokensPerWindow - 1) / tokensPerWindow;
  }

  std::vector<int64_t> entrances() const override { return {0}; }

  std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const override {
    return std::make_unique<WindowStream>(tokens_, rows, request);
  }

 private:
  TokenRange tokens_;
};

}  // namespace

bool startsAsLlmC(std::string_view head) {
  const int32_t magic = head.size() >= 12 ? littleEndian<int32_t>(head, 0) : 0;
  return magic == llmcMagicOfGpt2 || magic == llmcMagicOfLlama || magic == llmcMagicOfEvaluation;
}

SharedRowFile openTokenStream(const SharedByteSource& input, const Settings& settings,
                              std::vector<int64_t> eosIds) {
  RowFileInfo info{
      .path = input->name(), .format = "tokens", .bytes = input->size(), .isBareText = true};
  TokenRange tokens{input};
  if (startsAsLlmC(input->readString(0, std::min<int64_t>(input->size(), 12)))) {
    info.format = "llm.c";
    tokens = tokensOfLlmC(input);
  } else if (const std::optional<DType> stated = dtypeNamed(settings.text(options::tokenDtype))) {
    tokens.dtype = *stated;
  } else {
    tokens.dtype = guessTokenType(input);
    info.note = fmt::format(
        "it has no header, and its ids look like {}. If they are not, give --token-dtype; ",
        nameOf(tokens.dtype));
  }
  if (tokens.bytes->size() % sizeOf(tokens.dtype) != 0) {
    fail(
        "is cut off after {}, in the middle of a {}. Copy it again, or give another --token-dtype.",
        counted(tokens.size(), "token"), nameOf(tokens.dtype));
  }
  info.columns = {{std::string(idsColumn), ColumnInfo::Kind::Integers,
                   fmt::format("list<{}>", nameOf(tokens.dtype))}};

  if (!eosIds.empty() &&
      !endsOfDocuments(tokens.read({0, std::min(tokens.size(), longestDocument)}), eosIds)
           .empty()) {
    info.note += "each row is a document, up to its EOS";
    return std::make_shared<DocumentFile>(std::move(info), std::move(tokens), std::move(eosIds));
  }
  info.hasOwnRows = false;
  info.note += fmt::format("each row is a window of {}, since no EOS parts its documents",
                           counted(tokensPerWindow, "token"));
  return std::make_shared<WindowFile>(std::move(info), std::move(tokens));
}

}  // namespace batchscope::formats
