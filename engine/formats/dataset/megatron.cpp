#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/formats/dataset/row_readers.h"

namespace batchscope::formats {
namespace {

constexpr int64_t megatronHeaderBytes = 34;
constexpr int64_t sequencesPerStream = 16384;

/// The arrays of an index, which is read a part at a time.
struct MegatronIndex {
  SharedByteSource index;
  SharedByteSource tokens;
  DType dtype = DType::Int32;
  int64_t sequences = 0;
  int64_t documentEntries = 0;

  template <class T>
  HostArray<T> readArray(int64_t start, IndexRange entries) const {
    HostArray<T> values(entries.size());
    index->read(start + entries.begin * int64_t{sizeof(T)},
                std::as_writable_bytes(values.writable()));
    return values;
  }

  HostArray<int32_t> lengths(IndexRange rows) const {
    return readArray<int32_t>(megatronHeaderBytes, rows);
  }

  HostArray<int64_t> offsets(IndexRange rows) const {
    return readArray<int64_t>(megatronHeaderBytes + 4 * sequences, rows);
  }

  HostArray<int64_t> documents(IndexRange entries) const {
    return readArray<int64_t>(megatronHeaderBytes + 12 * sequences, entries);
  }

  template <class... Args>
  [[noreturn]] void failAsDamaged(fmt::format_string<Args...> format, Args&&... args) const {
    throw Error(index->name(), fmt::format("is cut off or damaged: {}. Copy or build it again.",
                                           fmt::format(format, std::forward<Args>(args)...)));
  }
};

DType megatronTypeOf(const MegatronIndex& file, uint8_t code) {
  constexpr std::array types{DType::UInt8, DType::Int8,    DType::Int16,   DType::Int32,
                             DType::Int64, DType::Float64, DType::Float32, DType::UInt16};
  if (code < 1 || code > types.size()) {
    file.failAsDamaged("it names the type {}, which Megatron does not have", code);
  }
  if (isFloat(types.at(code - 1))) {
    throw Error(file.index->name(),
                "indexes floats, and no token ids. Name the index of the tokens.");
  }
  return types.at(code - 1);
}

void readMegatronHeader(MegatronIndex& file) {
  const int64_t size = file.index->size();
  if (size < megatronHeaderBytes) {
    file.failAsDamaged("it ends within its header, after {}", counted(size, "byte"));
  }
  const std::string header = file.index->readString(0, megatronHeaderBytes);
  if (const auto version = littleEndian<uint64_t>(header, 9);
      !header.starts_with(megatronMagic) || version != 1) {
    throw Error(
        file.index->name(),
        "is no index of Megatron's version 1. Build it with Megatron's preprocess_data.py.");
  }
  file.dtype = megatronTypeOf(file, littleEndian<uint8_t>(header, 17));
  file.sequences = littleEndian<int64_t>(header, 18);
  file.documentEntries = littleEndian<int64_t>(header, 26);
  const IndexRange possible{0, size};
  const bool mayFit = possible.contains(file.sequences) && possible.contains(file.documentEntries);
  const int64_t expected =
      mayFit ? megatronHeaderBytes + 12 * file.sequences + 8 * file.documentEntries : -1;
  // A multimodal index has one more byte for each sequence.
  if (!mayFit || (size != expected && size != expected + file.sequences)) {
    file.failAsDamaged("its {} do not hold the {} and {} that it names", counted(size, "byte"),
                       counted(file.sequences, "sequence"),
                       counted(std::max<int64_t>(file.documentEntries, 1) - 1, "document"));
  }
}

void requireSoundDocuments(const MegatronIndex& file) {
  int64_t previous = 0;
  for (int64_t first = 0; first < file.documentEntries; first += 16 * sequencesPerStream) {
    for (const int64_t start :
         file.documents({first, std::min(first + 16 * sequencesPerStream, file.documentEntries)})) {
      if (start < previous) {
        file.failAsDamaged("a document starts at sequence {}, after one that starts at {}", start,
                           previous);
      }
      previous = start;
    }
  }
  if (file.documentEntries > 0 && (file.documents({0, 1})[0] != 0 || previous != file.sequences)) {
    file.failAsDamaged("its documents do not cover its {}", counted(file.sequences, "sequence"));
  }
}

void requireAllTokens(const MegatronIndex& file) {
  const int64_t size = file.tokens->size();
  const auto endOf = [&file](int64_t row) {
    const int64_t offset = file.offsets(IndexRange::one(row))[0];
    return std::clamp<int64_t>(offset, 0, INT64_MAX / 2) +
           file.lengths(IndexRange::one(row))[0] * sizeOf(file.dtype);
  };
  const int64_t expected = file.sequences > 0 ? endOf(file.sequences - 1) : 0;
  if (expected > size) {
    const auto rows = std::views::iota(int64_t{0}, file.sequences);
    const int64_t whole =
        *std::ranges::partition_point(rows, [&](int64_t row) { return endOf(row) <= size; });
    throw Error(file.tokens->name(), fmt::format("is cut off after {} of {}: it has {} of the {} "
                                                 "that its index names. Copy or build it again.",
                                                 grouped(whole), counted(file.sequences, "row"),
                                                 grouped(size), counted(expected, "byte")));
  }
  if (expected < size) {
    throw Error(file.tokens->name(),
                fmt::format("has {}, and its index names only {}. Build both files again.",
                            counted(size, "byte"), grouped(expected)));
  }
}

class MegatronStream final : public RowStream {
 public:
  MegatronStream(const MegatronIndex& file, IndexRange rows, RowRequest request)
      : file_(file),
        rows_(rows),
        next_(rows.begin),
        request_(std::move(request)),
        lengths_(file.lengths(rows)),
        offsets_(file.offsets({rows.begin, std::min(rows.end + 1, file.sequences)})) {
    for (int64_t index = 0; index < lengths_.size(); ++index) {
      const int64_t end = index + 1 < offsets_.size() ? offsets_[index + 1] : file.tokens->size();
      const bool startsWell =
          offsets_[index] >= 0 && (rows.begin + index > 0 || offsets_[index] == 0);
      if (!startsWell || lengths_[index] < 0 || end < 0 || end > file.tokens->size() ||
          end - offsets_[index] != lengths_[index] * sizeOf(file.dtype)) {
        file.failAsDamaged("row {} has {} tokens from byte {} on, and the next begins at byte {}",
                           rows.begin + index, lengths_[index], offsets_[index], end);
      }
    }
  }

  std::optional<Parcel> next() override {
    if (next_ == rows_.end) {
      return std::nullopt;
    }
    Parcel parcel{.firstRow = next_};
    const int64_t start = offsets_[next_ - rows_.begin];
    std::vector<int64_t> offsets{0};
    for (; next_ < rows_.end && parcel.tokens < request_.tokensPerParcel; ++next_, ++parcel.rows) {
      parcel.tokens += lengths_[next_ - rows_.begin];
      offsets.push_back(parcel.tokens);
    }
    parcel.unpack = [&file = file_, request = request_, start, offsets = std::move(offsets)] {
      const int64_t count = request.needsValues ? offsets.back() : 0;
      requireMemory(count, sizeOf(file.dtype), "a row");
      Bytes bytes(count * sizeOf(file.dtype));
      file.tokens->read(start, bytes.writable());
      return blockOfIds(request, {{file.dtype, bytes}, HostArray<int64_t>::copyOf(offsets)});
    };
    return parcel;
  }

 private:
  const MegatronIndex& file_;
  IndexRange rows_;
  int64_t next_;
  RowRequest request_;
  HostArray<int32_t> lengths_;
  HostArray<int64_t> offsets_;
};

class MegatronFile final : public RowFile {
 public:
  MegatronFile(RowFileInfo described, MegatronIndex file)
      : RowFile(std::move(described)), file_(std::move(file)) {}

  std::optional<int64_t> rowCount() const override { return file_.sequences; }

  std::vector<int64_t> entrances() const override {
    return evenEntrances(file_.sequences, sequencesPerStream);
  }

  std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const override {
    return std::make_unique<MegatronStream>(file_, rows, request);
  }

 private:
  MegatronIndex file_;
};

}  // namespace

SharedRowFile openMegatron(SharedByteSource index, SharedByteSource tokens) {
  MegatronIndex file{std::move(index), std::move(tokens)};
  readMegatronHeader(file);
  requireSoundDocuments(file);
  requireAllTokens(file);
  RowFileInfo info{.path = file.index->name(),
                   .format = "megatron",
                   .bytes = file.index->size() + file.tokens->size(),
                   .columns = {{std::string(idsColumn), ColumnInfo::Kind::Integers,
                                fmt::format("list<{}>", nameOf(file.dtype))}},
                   .isBareText = true,
                   .rowsAreDocuments = file.documentEntries - 1 == file.sequences};
  if (file.documentEntries > 0 && file.documentEntries - 1 < file.sequences) {
    info.note = fmt::format("its {} are in {}, and each sequence is a row",
                            counted(file.sequences, "sequence"),
                            counted(file.documentEntries - 1, "document"));
  }
  return std::make_shared<MegatronFile>(std::move(info), std::move(file));
}

}  // namespace batchscope::formats
