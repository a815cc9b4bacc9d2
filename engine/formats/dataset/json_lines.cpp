#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/dataset/bookmarks.h"
#include "engine/formats/dataset/inflow.h"
#include "engine/formats/dataset/record_rows.h"
#include "engine/formats/dataset/row_readers.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

/// Whole lines of a text, without those that are blank.
struct FilledLines {
  std::string text;
  std::vector<IndexRange> ranges;
  std::vector<int64_t> numbers;

  std::string_view at(size_t index) const {
    return std::string_view(text).substr(ranges[index].begin, ranges[index].size());
  }
};

/// Cuts a text into runs of whole lines.
class LineCutter {
 public:
  LineCutter(std::unique_ptr<Inflow> inflow, Bookmarks::Mark start)
      : inflow_(std::move(inflow)), mark_(start) {}

  /// Returns the place of the next line.
  const Bookmarks::Mark& mark() const { return mark_; }

  int64_t position() const { return inflow_->position(); }

  /// Returns lines of about that size in all, or nothing at the end of the text.
  std::optional<FilledLines> next(size_t bytes) {
    FilledLines lines;
    size_t start = 0;
    while (start < bytes) {
      const std::optional<size_t> end = endOfLine(start);
      if (!end) {
        break;
      }
      size_t first = start;
      // Files that were joined may have a byte-order mark in front of any line.
      while (std::string_view(rest_).substr(first, *end - first).starts_with(utf8Mark)) {
        first += 3;
      }
      if (!trimmed(std::string_view(rest_).substr(first, *end - first)).empty()) {
        lines.ranges.push_back({static_cast<int64_t>(first), static_cast<int64_t>(*end)});
        lines.numbers.push_back(mark_.line);
        ++mark_.row;
      }
      ++mark_.line;
      start = *end;
    }
    lines.text = std::move(rest_);
    rest_ = lines.text.substr(start);
    mark_.byte += static_cast<int64_t>(start);
    return start > 0 ? std::optional(std::move(lines)) : std::nullopt;
  }

 private:
  /// Returns the offset past the ending of the line that begins at `start`.
  std::optional<size_t> endOfLine(size_t start) {
    constexpr size_t longestRow = size_t{256} << 20U;
    for (size_t from = start;;) {
      const std::string_view text = std::string_view(rest_).substr(from);
      const size_t feed = text.find('\n');
      const size_t carriageReturn = text.substr(0, feed).find('\r');
      if (carriageReturn != std::string_view::npos && carriageReturn + 1 < text.size()) {
        return from + carriageReturn + (text[carriageReturn + 1] == '\n' ? 2 : 1);
      }
      if (feed != std::string_view::npos) {
        return from + feed + 1;
      }
      if (rest_.size() - start > longestRow) {
        failPastLimit("has a line of more than {} bytes, at line {}. Is it JSON Lines?", longestRow,
                      mark_.line);
      }
      from = std::max(start + 1, rest_.size()) - 1;
      if (!inflow_->appendTo(rest_)) {
        return rest_.size() > start ? std::optional(rest_.size()) : std::nullopt;
      }
    }
  }

  std::unique_ptr<Inflow> inflow_;
  Bookmarks::Mark mark_;
  std::string rest_;
};

Value parseRow(std::string_view line, Reading& reading) {
  try {
    return readJsonLine(line.substr(0, line.find_last_not_of("\r\n") + 1), true, reading);
  } catch (const LimitError& error) {
    return reading.tree.add(Skipped{fmt::format("it {}", error.what())});
  }
}

RowBlock parseRows(const FilledLines& lines, const std::vector<WantedColumn>& wanted) {
  Progress unwatched;
  RecordBlockBuilder builder(wanted);
  for (size_t index = 0; index < lines.ranges.size(); ++index) {
    Reading reading = readingWith({}, unwatched);
    builder.add(parseRow(lines.at(index), reading));
  }
  RowBlock block = builder.finish();
  block.lines = lines.numbers;
  return block;
}

struct JsonText {
  SharedByteSource input;
  Compression compression = Compression::None;
  int64_t mostBytes = 0;

  LineCutter cutFrom(Bookmarks::Mark mark) const {
    return {openInflow(input, compression, mark.byte, mostBytes), mark};
  }
};

class JsonLineStream final : public RowStream {
 public:
  JsonLineStream(const JsonText& text, Bookmarks& bookmarks, IndexRange rows, RowRequest request)
      : cutter_(text.cutFrom(bookmarks.before(rows.begin))),
        bookmarks_(bookmarks),
        isSeekable_(text.compression == Compression::None),
        rows_(rows),
        request_(std::move(request)) {}

  std::optional<Parcel> next() override {
    constexpr int64_t bytesPerToken = 12;
    while (cutter_.mark().row < rows_.end) {
      const int64_t firstRow = cutter_.mark().row;
      const int64_t position = cutter_.position();
      if (isSeekable_) {
        bookmarks_.add(cutter_.mark());
      }
      std::optional<FilledLines> lines = cutter_.next(request_.tokensPerParcel * bytesPerToken);
      if (!lines) {
        bookmarks_.setRowCount(firstRow);
        break;
      }
      if (cutter_.mark().row > std::max(firstRow, rows_.begin)) {
        const auto kept = std::make_shared<const FilledLines>(std::move(*lines));
        return Parcel{firstRow, std::ssize(kept->ranges), kept->ranges.back().end / bytesPerToken,
                      cutter_.position() - position,
                      [kept, wanted = request_.columns] { return parseRows(*kept, wanted); }};
      }
    }
    return std::nullopt;
  }

 private:
  LineCutter cutter_;
  Bookmarks& bookmarks_;
  bool isSeekable_;
  IndexRange rows_;
  RowRequest request_;
};

std::vector<ColumnInfo> columnsOfFirstLines(const JsonText& text) {
  constexpr size_t mostRows = 200;
  constexpr int64_t mostBytes = int64_t{4} << 20U;
  Progress unwatched;
  Reading reading = readingWith({}, unwatched);
  List rows;
  LineCutter cutter = text.cutFrom({});
  while (rows.size() < mostRows && cutter.mark().byte < mostBytes) {
    const std::optional<FilledLines> lines = cutter.next(size_t{16} << 10U);
    if (!lines) {
      break;
    }
    for (size_t index = 0; index < lines->ranges.size(); ++index) {
      rows.push_back(parseRow(lines->at(index), reading));
    }
  }
  return columnsOfRecords(rows);
}

class JsonLinesFile final : public RowFile {
 public:
  JsonLinesFile(RowFileInfo described, JsonText text)
      : RowFile(std::move(described)), text_(std::move(text)) {}

  std::optional<int64_t> rowCount() const override { return bookmarks_.rowCount(); }

  std::vector<int64_t> entrances() const override { return bookmarks_.rows(); }

  std::unique_ptr<RowStream> read(IndexRange rows, const RowRequest& request) const override {
    return std::make_unique<JsonLineStream>(text_, bookmarks_, rows, request);
  }

 private:
  JsonText text_;
  mutable Bookmarks bookmarks_;
};

}  // namespace

SharedRowFile openJsonLines(SharedByteSource input, const Settings& settings) {
  const std::string head = input->readString(0, std::min<int64_t>(input->size(), 4));
  const int64_t mostBytes = settings.integer(options::maxBytes);
  if (wideEncodingOf(head) != nullptr) {
    ByteBudget(mostBytes).spend(input->size());
    input = inputFromMemory(input->name(), decodeUnchecked(input->readString(0, input->size())));
  }
  JsonText text{input, compressionOf(head), mostBytes};
  constexpr std::array formatNames{"jsonl", "jsonl.gz", "jsonl.zst"};
  RowFileInfo info{input->name(), formatNames.at(static_cast<size_t>(text.compression)),
                   input->size()};
  try {
    info.columns = columnsOfFirstLines(text);
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    fail("is cut off or damaged within its first rows: {}. Copy or save it again.", error.cause());
  }
  return std::make_shared<JsonLinesFile>(std::move(info), std::move(text));
}

}  // namespace batchscope::formats
