#include "engine/formats/arrow/arrow_rows.h"

#include <mutex>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/formats/arrow/arrow_arrays.h"
#include "engine/formats/arrow/arrow_columns.h"
#include "engine/formats/arrow/module_loader.h"

namespace batchscope::formats {
namespace {

/// Opens the file whenever it is needed, since the footers of thousands of files would fill the
/// memory. Streams that run side by side share one opening.
class ArrowOpener {
 public:
  explicit ArrowOpener(MakeArrowFile make) : make_(std::move(make)) {}

  std::shared_ptr<const ArrowFile> open() const {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const ArrowFile> file = opened_.lock();
    if (!file) {
      opened_ = file = throughModule(make_);
    }
    return file;
  }

 private:
  MakeArrowFile make_;
  mutable std::mutex mutex_;
  mutable std::weak_ptr<const ArrowFile> opened_;
};

class ArrowRowFile final : public RowFile {
 public:
  ArrowRowFile(RowFileInfo described, std::unique_ptr<ArrowOpener> opener,
               const std::vector<ArrowPiece>& pieces)
      : RowFile(std::move(described)), opener_(std::move(opener)) {
    // Small pieces are read in runs, so that their rows can be checked together.
    constexpr int64_t bytesPerStream = int64_t{4} << 20U;
    int64_t bytes = 0;
    for (const ArrowPiece& piece : pieces) {
      if (piece.rows < 0 || piece.rows > INT64_MAX / 4 - pieceOffsets_.back()) {
        fail("it names {} rows in one piece", piece.rows);
      }
      if (bytes >= bytesPerStream && pieceOffsets_.back() > entrances_.back()) {
        entrances_.push_back(pieceOffsets_.back());
        bytes = 0;
      }
      bytes += std::clamp<int64_t>(piece.bytes, 0, bytesPerStream);
      pieceOffsets_.push_back(pieceOffsets_.back() + piece.rows);
    }
  }

  std::optional<int64_t> rowCount() const override { return pieceOffsets_.back(); }

  std::vector<int64_t> entrances() const override { return entrances_; }

  std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const override {
    ArrowReading reading{.firstPiece = stretchAt(pieceOffsets_, rows.begin),
                         .valuesPerBatch = request.tokensPerParcel};
    reading.pieces = stretchAt(pieceOffsets_, rows.end - 1) + 1 - reading.firstPiece;
    std::ranges::transform(request.columns, std::back_inserter(reading.columns),
                           &WantedColumn::name);
    std::shared_ptr<const ArrowFile> file = opener_->open();
    auto stream = std::make_unique<Owned<ArrowArrayStream>>();
    throughModule([&] { file->read(reading, *stream); });
    return rowsOfArrowStream(std::move(stream), std::move(file), pieceOffsets_[reading.firstPiece],
                             rows, request);
  }

 private:
  std::unique_ptr<ArrowOpener> opener_;
  std::vector<int64_t> pieceOffsets_{0};
  std::vector<int64_t> entrances_{0};
};

}  // namespace

SharedRowFile rowsOfArrowFile(RowFileInfo described, MakeArrowFile make) {
  auto opener = std::make_unique<ArrowOpener>(std::move(make));
  const std::shared_ptr<const ArrowFile> file = opener->open();
  Owned<ArrowSchema> schema;
  throughModule([&] { file->describe(schema); });
  described.columns = columnsOfSchema(schema);
  return std::make_shared<ArrowRowFile>(std::move(described), std::move(opener), file->pieces());
}

SharedRowFile openWithArrow(const SharedByteSource& input, const Settings& settings) {
  const std::string head = input->readString(0, std::min<int64_t>(input->size(), 8));
  if (!startsAsParquet(head) && !startsAsArrow(head)) {
    fail("starts neither as Parquet nor as Arrow does, so no row was read. Copy or save it again.");
  }
  // The module is loaded outside the try block, so that its absence is not reported as damage to
  // the file.
  arrowModule();
  const ArrowInput source{
      input->name(), input->size(),
      [input](int64_t offset, std::span<std::byte> target) { input->read(offset, target); },
      settings.integer(options::maxBytes)};
  const bool isParquet = startsAsParquet(head);
  try {
    return rowsOfArrowFile({input->name(), isParquet ? "parquet" : "arrow", input->size()},
                           [source, isParquet] {
                             std::unique_ptr<ArrowFile> made;
                             arrowModule()(source, isParquet, made);
                             return made;
                           });
  } catch (const Error& error) {
    fail("is cut off or damaged: {}. Copy or save it again.", error.cause());
  }
}

}  // namespace batchscope::formats
