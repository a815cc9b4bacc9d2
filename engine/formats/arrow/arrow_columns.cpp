#include "engine/formats/arrow/arrow_columns.h"

#include <algorithm>
#include <map>

#include "engine/core/dump.h"
#include "engine/core/element.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/arrow/arrow_arrays.h"

namespace batchscope::formats {
namespace {

std::optional<DType> numberTypeOf(const ArrowSchema& field) {
  return field.dictionary == nullptr ? numberTypeNamed(field.format) : std::nullopt;
}

bool isArrowList(const ArrowSchema& field) {
  const std::string_view format = field.format;
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

std::string arrowTypeText(const ArrowSchema& field) {
  const std::string_view format = field.format;
  if (const std::optional<DType> dtype = numberTypeOf(field)) {
    return std::string(nameOf(*dtype));
  }
  if (field.dictionary != nullptr) {
    return fmt::format("dictionary<{}>", arrowTypeText(*field.dictionary));
  }
  if (isArrowList(field)) {
    return fmt::format("list<{}>", arrowTypeText(*field.children[0]));
  }
  static const std::map<std::string_view, std::string_view> names{
      {"u", "string"},  {"U", "string"},  {"vu", "string"}, {"z", "binary"}, {"Z", "binary"},
      {"vz", "binary"}, {"+s", "struct"}, {"+m", "map"},    {"n", "null"}};
  return std::string(names.contains(format) ? names.at(format) : "other");
}

ColumnInfo infoOfField(const ArrowSchema& field) {
  ColumnInfo info{field.name != nullptr ? field.name : "", ColumnInfo::Kind::Other,
                  arrowTypeText(field)};
  if (const std::optional<DType> item =
          isArrowList(field) ? numberTypeOf(*field.children[0]) : std::nullopt) {
    info.kind = isFloat(*item) ? ColumnInfo::Kind::Reals : ColumnInfo::Kind::Integers;
  } else if (field.n_children == 0) {
    info.kind = ColumnInfo::Kind::Single;
  }
  return info;
}

/// A record batch, with what must live as long as its memory.
struct HeldBatch {
  std::shared_ptr<const void> owner;
  std::shared_ptr<const Owned<ArrowSchema>> schema;
  Owned<ArrowArray> array;
};

/// A column of a batch that holds lists of numbers.
class ListColumn {
 public:
  ListColumn(const std::shared_ptr<HeldBatch>& batch, int64_t index)
      : batch_(batch),
        lists_(*batch->array.children[index]),
        items_(*lists_.children[0]),
        format_(batch->schema->children[index]->format),
        fixedLength_(format_.starts_with("+w:") ? parseInteger(format_.substr(3)).value_or(0) : 0),
        dtype_(numberTypeOf(*batch->schema->children[index]->children[0]).value_or(DType::Int64)) {}

  /// Returns the index of a row's first item.
  int64_t startOf(int64_t row) const {
    const int64_t entry = batch_->array.offset + lists_.offset + row;
    if (format_[1] == 'w') {
      return entry * fixedLength_;
    }
    return format_[1] == 'l' ? static_cast<const int32_t*>(lists_.buffers[1])[entry]
                             : static_cast<const int64_t*>(lists_.buffers[1])[entry];
  }

  std::optional<Column> read(IndexRange rows, const WantedColumn& wanted) const {
    const IndexRange items{startOf(rows.begin), startOf(rows.end)};
    if (isFloat(dtype_) || hasNullsIn(rows, items)) {
      return readOneByOne(rows, wanted);
    }
    HostArray<int64_t> offsets(rows.size() + 1);
    for (int64_t row = rows.begin; row <= rows.end; ++row) {
      offsets[row - rows.begin] = startOf(row) - items.begin;
    }
    return Column{valuesOf(items), offsets};
  }

 private:
  bool isNullRow(int64_t row) const { return isNullAt(lists_, batch_->array.offset + row); }

  bool hasNullsIn(IndexRange rows, IndexRange items) const {
    return (mayHoldNulls(lists_) &&
            std::ranges::any_of(std::views::iota(rows.begin, rows.end),
                                [this](int64_t row) { return isNullRow(row); })) ||
           (mayHoldNulls(items_) &&
            std::ranges::any_of(std::views::iota(items.begin, items.end),
                                [this](int64_t item) { return isNullAt(items_, item); }));
  }

  Values valuesOf(IndexRange items) const {
    const int64_t first = items_.offset + items.begin;
    if (dtype_ == DType::Bool || items.empty()) {
      HostArray<uint8_t> flags(items.size());
      for (int64_t index = 0; index < flags.size(); ++index) {
        flags[index] = bitAt(items_.buffers[1], first + index) ? 1 : 0;
      }
      return {dtype_, flags.as<std::byte>()};
    }
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nothing writes to a column.
    void* start = const_cast<std::byte*>(static_cast<const std::byte*>(items_.buffers[1])) +
                  first * sizeOf(dtype_);
    return {dtype_, Bytes(std::shared_ptr<void>(batch_, start), items.size() * sizeOf(dtype_))};
  }

  void readRow(int64_t row, const WantedColumn& wanted, ColumnBuilder& column) const {
    const IndexRange items{startOf(row), startOf(row + 1)};
    const Values values = valuesOf(items);
    for (int64_t index = 0; index < items.size(); ++index) {
      const bool isNull = isNullAt(items_, items.begin + index);
      const double real = isFloat(dtype_) ? toDouble(elementAt(values.bytes, dtype_, index)) : 0;
      const std::optional<int64_t> number =
          isFloat(dtype_) ? wanted.integerOf(real) : values.at(index);
      if (isNull || !number) {
        column.addHole(wanted.name, isNull ? "null" : "the float " + attributeText(real));
      } else {
        column.add(*number);
      }
    }
    column.endRow();
  }

  std::optional<Column> readOneByOne(IndexRange rows, const WantedColumn& wanted) const {
    ColumnBuilder column;
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      if (isNullRow(row)) {
        column.failRow(Flaw::Kind::Null);
      } else {
        readRow(row, wanted, column);
      }
    }
    return column.finish();
  }

  std::shared_ptr<HeldBatch> batch_;
  const ArrowArray& lists_;
  const ArrowArray& items_;
  std::string_view format_;
  int64_t fixedLength_;
  DType dtype_;
};

std::optional<int64_t> indexOfField(const ArrowSchema& schema, std::string_view name) {
  for (int64_t index = 0; index < schema.n_children; ++index) {
    if (schema.children[index]->name != nullptr && schema.children[index]->name == name) {
      return index;
    }
  }
  return std::nullopt;
}

std::optional<Column> readArrowColumn(const std::shared_ptr<HeldBatch>& batch, IndexRange rows,
                                      const WantedColumn& wanted) {
  const std::optional<int64_t> index = indexOfField(*batch->schema, wanted.name);
  if (!index) {
    return std::nullopt;
  }
  const ColumnInfo info = infoOfField(*batch->schema->children[*index]);
  if (info.holdsLists()) {
    return ListColumn(batch, *index).read(rows, wanted);
  }
  ColumnBuilder column;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    column.failRow(info.type == "null" ? Flaw::Kind::Null : Flaw::Kind::Wrong,
                   fmt::format("{} is of the type {}, where a list of numbers was expected",
                               wanted.name, info.type));
  }
  return column.finish();
}

class ArrowRowStream final : public RowStream {
 public:
  ArrowRowStream(OwnedArrowStream stream, std::shared_ptr<const void> owner, int64_t firstRow,
                 IndexRange rows, RowRequest request)
      : owner_(std::move(owner)),
        stream_(std::move(stream)),
        rows_(rows),
        batchRows_{firstRow, firstRow},
        request_(std::move(request)) {
    requireSuccess(*stream_, stream_->get_schema(stream_.get(), schema_.get()));
  }

  std::optional<Parcel> next() override {
    if (rows_.empty()) {
      return std::nullopt;
    }
    while (batchRows_.end <= rows_.begin) {
      fetch();
    }
    Parcel parcel{.firstRow = rows_.begin};
    const IndexRange rows = nextRowsOfBatch(parcel.tokens);
    parcel.rows = rows.size();
    rows_.begin += rows.size();
    parcel.unpack = [batch = batch_, rows, wanted = request_.columns] {
      RowBlock block{.rows = rows.size()};
      for (const WantedColumn& column : wanted) {
        block.columns.push_back(readArrowColumn(batch, rows, column));
      }
      return block;
    };
    return parcel;
  }

 private:
  void fetch() {
    batch_ = std::make_shared<HeldBatch>();
    batch_->owner = owner_;
    batch_->schema = schema_;
    requireSuccess(*stream_, stream_->get_next(stream_.get(), &batch_->array));
    if (batch_->array.release == nullptr) {
      fail("it has fewer rows than it names");
    }
    batchRows_ = {batchRows_.end, batchRows_.end + batch_->array.length};
  }

  /// Returns the rows of the present batch that make the next parcel. Their size, which is put in
  /// `tokens`, is judged by the lengths in the first wanted column.
  IndexRange nextRowsOfBatch(int64_t& tokens) const {
    const std::optional<int64_t> index = indexOfField(*schema_, request_.columns.front().name);
    const std::optional<ListColumn> lists =
        index && infoOfField(*schema_->children[*index]).holdsLists()
            ? std::optional(ListColumn(batch_, *index))
            : std::nullopt;
    const int64_t begin = rows_.begin - batchRows_.begin;
    const auto weightUpTo = [&](int64_t end) {
      return end - begin + (lists ? lists->startOf(end) - lists->startOf(begin) : 0);
    };
    int64_t end = std::min(rows_.end, batchRows_.end) - batchRows_.begin;
    // Rows that are only a little too many for one parcel stay together, so that no tiny parcel
    // follows.
    if (weightUpTo(end) > request_.tokensPerParcel * 3 / 2) {
      const auto ends = std::views::iota(begin + 1, end);
      end = *std::ranges::partition_point(
          ends, [&](int64_t each) { return weightUpTo(each) < request_.tokensPerParcel; });
    }
    tokens = weightUpTo(end);
    return {begin, end};
  }

  std::shared_ptr<const void> owner_;
  OwnedArrowStream stream_;
  std::shared_ptr<Owned<ArrowSchema>> schema_ = std::make_shared<Owned<ArrowSchema>>();
  IndexRange rows_;  ///< These are yet to be handed out.
  IndexRange batchRows_;
  std::shared_ptr<HeldBatch> batch_;
  RowRequest request_;
};

}  // namespace

std::vector<ColumnInfo> columnsOfSchema(const ArrowSchema& schema) {
  std::vector<ColumnInfo> columns;
  columns.reserve(schema.n_children);
  for (int64_t index = 0; index < schema.n_children; ++index) {
    columns.push_back(infoOfField(*schema.children[index]));
  }
  return columns;
}

std::unique_ptr<RowStream> rowsOfArrowStream(OwnedArrowStream stream,
                                             std::shared_ptr<const void> owner, int64_t firstRow,
                                             IndexRange rows, RowRequest request) {
  return std::make_unique<ArrowRowStream>(std::move(stream), std::move(owner), firstRow, rows,
                                          std::move(request));
}

}  // namespace batchscope::formats
