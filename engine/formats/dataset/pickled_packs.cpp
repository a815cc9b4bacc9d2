#include "engine/formats/dataset/record_rows.h"
#include "engine/formats/dataset/row_readers.h"
#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/numpy/npy_reader.h"

namespace batchscope::formats {
namespace {

/// The rows of a pickle, which has no index and so is held whole.
struct PickledRows {
  std::shared_ptr<const void> nodes;
  std::span<const Value> rows;
};

class PickledRowStream final : public RowStream {
 public:
  PickledRowStream(PickledRows pickle, IndexRange rows, RowRequest request)
      : pickle_(std::move(pickle)), rows_(rows), request_(std::move(request)) {}

  std::optional<Parcel> next() override {
    Parcel parcel{.firstRow = rows_.begin};
    for (; !rows_.empty() && parcel.tokens < request_.tokensPerParcel;
         ++rows_.begin, ++parcel.rows) {
      const List* ids = as<List>(valueAt(pickle_.rows[rows_.begin], idsColumn));
      constexpr int64_t usualPack = 4096;
      parcel.tokens += ids != nullptr ? std::ssize(*ids) + 1 : usualPack;
    }
    parcel.unpack = [nodes = pickle_.nodes,
                     rows = pickle_.rows.subspan(parcel.firstRow, parcel.rows),
                     wanted = request_.columns] {
      RecordBlockBuilder builder(wanted);
      for (const Value& row : rows) {
        builder.add(row);
      }
      return builder.finish();
    };
    return parcel.rows > 0 ? std::optional(std::move(parcel)) : std::nullopt;
  }

 private:
  PickledRows pickle_;
  IndexRange rows_;
  RowRequest request_;
};

class PickledPacksFile final : public RowFile {
 public:
  PickledPacksFile(RowFileInfo described, PickledRows pickle)
      : RowFile(std::move(described)), pickle_(std::move(pickle)) {}

  std::optional<int64_t> rowCount() const override { return std::ssize(pickle_.rows); }

  std::vector<int64_t> entrances() const override { return {0}; }

  std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const override {
    return std::make_unique<PickledRowStream>(pickle_, rows, request);
  }

 private:
  PickledRows pickle_;
};

}  // namespace

bool holdsPickledPacks(const ByteSource& input) {
  // The key seq_start_id comes after the ids and the mask of the first pack, so it may lie this far
  // into the file.
  constexpr int64_t firstPack = int64_t{8} << 20U;
  constexpr int64_t header = 128;
  const std::string head = input.readString(0, std::min(input.size(), header));
  return head.starts_with(npyMagic) && head.find("'|O'") != std::string::npos &&
         input.readString(0, std::min(input.size(), firstPack)).find("seq_start_id") !=
             std::string::npos;
}

SharedRowFile openPickledPacks(const SharedByteSource& input, const Settings& settings,
                               Progress& progress) {
  Reading reading = readingWith(settings, progress);
  const List* rows = as<List>(withoutAlias(readNpy(input, reading).root));
  if (rows == nullptr) {
    fail("holds no list of packed rows. Save them with numpy.save, as a list of dicts.");
  }
  constexpr size_t firstRows = 200;
  const std::span<const Value> all(*rows);
  return std::make_shared<PickledPacksFile>(
      RowFileInfo{input->name(), "nemo-npy", input->size(),
                  columnsOfRecords(all.first(std::min(all.size(), firstRows)))},
      PickledRows{reading.tree.keepAlive(), all});
}

}  // namespace batchscope::formats
