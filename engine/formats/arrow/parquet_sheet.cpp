#include "engine/formats/arrow/parquet_sheet.h"

#include "engine/core/element.h"
#include "engine/core/text.h"
#include "engine/formats/arrow/arrow_arrays.h"
#include "engine/formats/arrow/module_loader.h"

namespace batchscope::formats {
namespace {

bool holdsCells(const ArrowSchema& field) {
  if (field.dictionary != nullptr) {
    return holdsCells(*field.dictionary);
  }
  const std::string_view format = field.format;
  return numberTypeNamed(format) || format == "u" || format == "U" || format == "vu" ||
         format == "n";
}

Element numberInArray(const ArrowArray& array, DType dtype, int64_t index) {
  if (dtype == DType::Bool) {
    return bitAt(array.buffers[1], index);
  }
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the elements are only read.
  void* elements = const_cast<void*>(array.buffers[1]);
  return elementAt(
      {std::shared_ptr<void>(std::shared_ptr<void>(), elements), (index + 1) * sizeOf(dtype)},
      dtype, index);
}

std::string cellOfNumber(const Element& number, DType dtype) {
  if (const bool* flag = std::get_if<bool>(&number)) {
    return *flag ? "True" : "False";
  }
  const std::string text = elementText(number, dtype);
  if (text == "nan") {
    return {};
  }
  return isFloat(dtype) && parseInteger(text) ? text + ".0" : text;
}

/// A view holds a short text itself, and says of a longer one in which buffer it lies.
std::string_view textOfView(const ArrowArray& array, int64_t index) {
  constexpr int64_t viewBytes = 16;
  constexpr int32_t mostInView = 12;
  const std::string_view view(static_cast<const char*>(array.buffers[1]) + index * viewBytes,
                              viewBytes);
  const auto length = littleEndian<int32_t>(view, 0);
  if (length <= mostInView) {
    return view.substr(4, length);
  }
  const auto* buffer = static_cast<const char*>(array.buffers[2 + littleEndian<int32_t>(view, 8)]);
  return {buffer + littleEndian<int32_t>(view, 12), static_cast<size_t>(length)};
}

template <class Offset>
std::string_view textBetweenOffsets(const ArrowArray& array, int64_t index) {
  const auto* offsets = static_cast<const Offset*>(array.buffers[1]);
  const auto* letters = static_cast<const char*>(array.buffers[2]);
  return {letters + offsets[index], letters + offsets[index + 1]};
}

/// One column of a record batch.
class CellColumn {
 public:
  CellColumn(const ArrowSchema& field, const ArrowArray& array)
      : array_(array), format_(field.format), dtype_(numberTypeNamed(format_)) {
    if (field.dictionary != nullptr) {
      dictionary_ = std::make_unique<CellColumn>(*field.dictionary, *array.dictionary);
    }
  }

  void read(int64_t row, std::string& cell) const {
    const int64_t index = array_.offset + row;
    if (format_ == "n" || isNullAt(array_, row)) {
      cell.clear();
    } else if (dtype_ && dictionary_) {
      dictionary_->read(static_cast<int64_t>(toDouble(numberInArray(array_, *dtype_, index))),
                        cell);
    } else if (dtype_) {
      cell = cellOfNumber(numberInArray(array_, *dtype_, index), *dtype_);
    } else if (format_ == "vu") {
      cell = trimmed(textOfView(array_, index));
    } else {
      cell = trimmed(format_ == "u" ? textBetweenOffsets<int32_t>(array_, index)
                                    : textBetweenOffsets<int64_t>(array_, index));
    }
  }

 private:
  const ArrowArray& array_;
  std::string_view format_;
  std::optional<DType> dtype_;
  std::unique_ptr<CellColumn> dictionary_;
};

void addBatchToSheet(const ArrowSchema& schema, const ArrowArray& batch, Sheet& sheet,
                     ByteBudget& budget) {
  std::vector<CellColumn> columns;
  columns.reserve(schema.n_children);
  for (int64_t column = 0; column < schema.n_children; ++column) {
    columns.emplace_back(*schema.children[column], *batch.children[column]);
  }
  std::vector<std::string> cells(columns.size());
  for (int64_t row = 0; row < batch.length; ++row) {
    int64_t bytes = 0;
    for (size_t column = 0; column < columns.size(); ++column) {
      columns[column].read(batch.offset + row, cells[column]);
      bytes += std::ssize(cells[column]) + int64_t{sizeof(size_t)};
    }
    budget.spend(bytes);
    sheet.addRow(cells, 0);
  }
}

std::vector<std::string> namesOfFields(const ArrowSchema& schema, bool withCells) {
  std::vector<std::string> names;
  for (const ArrowSchema* field : std::span(schema.children, schema.n_children)) {
    if (holdsCells(*field) == withCells) {
      names.emplace_back(field->name != nullptr ? field->name : "");
    }
  }
  return names;
}

/// Returns `work()`, and words whatever the module throws as damage to the file.
template <class Work>
void readingParquet(const Work& work) {
  try {
    throughModule(work);
  } catch (const Error& error) {
    fail("is cut off or damaged: {}. Copy or save it again.", error.cause());
  }
}

}  // namespace

Sheet readParquetSheet(const SharedByteSource& input, const Settings& settings, Reading& reading) {
  constexpr int64_t rowsPerBatch = 16384;
  OpenArrowFile& open = arrowModule();
  std::unique_ptr<ArrowFile> file;
  Owned<ArrowSchema> stored;
  Owned<ArrowArrayStream> stream;
  Owned<ArrowSchema> schema;
  double rows = 0;
  readingParquet([&] {
    open({input->name(), input->size(),
          [input](int64_t offset, std::span<std::byte> target) { input->read(offset, target); },
          settings.integer(options::maxBytes)},
         true, file);
    file->describe(stored);
    for (const ArrowPiece& piece : file->pieces()) {
      rows += static_cast<double>(piece.rows);
    }
    file->read({0, std::ssize(file->pieces()), namesOfFields(stored, true), rowsPerBatch}, stream);
    requireSuccess(stream, stream.get_schema(&stream, &schema));
  });
  if (schema.n_children == 0 || !namesOfFields(schema, false).empty()) {
    fail("has no columns of numbers or text that its names tell apart.");
  }
  if (const std::vector<std::string> others = namesOfFields(stored, false); !others.empty()) {
    reading.notes.push_back(fmt::format(
        "Columns that hold neither numbers nor text were left out: {}.", listed(others)));
  }

  Sheet sheet(namesOfFields(schema, true));
  while (true) {
    reading.progress.report("Reading rows", static_cast<double>(sheet.rowCount()) / (rows + 1));
    Owned<ArrowArray> batch;
    readingParquet([&] { requireSuccess(stream, stream.get_next(&stream, &batch)); });
    if (batch.release == nullptr) {
      return sheet;
    }
    addBatchToSheet(schema, batch, sheet, *reading.budget);
  }
}

}  // namespace batchscope::formats
