#include "app/cli/dataset_info.h"

#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/dataset/summary.h"
#include "engine/formats/dataset/dataset_files.h"
#include "engine/scan/row_queries.h"

namespace batchscope::cli {
namespace {

struct ListedSplit {
  scan::Split split;  ///< It has no plan, since its rows need not be tokenized.
  std::optional<dataset::Summary> measured;
};

std::vector<ListedSplit> listSplits(Console& console, const std::string& path) {
  std::vector<ListedSplit> splits;
  for (const auto& [name, paths] : formats::listDatasetFiles(path, console.settings()).splits) {
    scan::Split& split = splits.emplace_back(ListedSplit{{.source = path, .name = name}}).split;
    for (const std::string& file : paths) {
      split.files.push_back(formats::openRowFile(file, console.settings(), {}, console.progress()));
    }
  }
  return splits;
}

std::vector<ListedSplit> measureSplits(Console& console, const std::string& path) {
  std::vector<ListedSplit> splits;
  for (const scan::SharedSplit& split : console.openDataset(path).splits) {
    dataset::Summary summary;
    for (const int64_t length : lengthsOfSamples(*split, dataset::allRows, console.progress())) {
      summary.addSample(length, 0);
    }
    summary.format = split->info().format;
    summary.files = std::ssize(split->files);
    summary.rows = split->rowCount().value_or(0);
    splits.push_back({*split, summary});
  }
  return splits;
}

void writeSplit(JsonWriter& json, const ListedSplit& listed) {
  json.key("name").text(listed.split.name);
  if (listed.measured) {
    listed.measured->writeJson(json);
  } else {
    json.key("format").text(listed.split.info().format);
    json.key("files").integer(std::ssize(listed.split.files));
    json.key("rows").integerOrNull(listed.split.rowCount());
  }
  json.key("bytes").integer(listed.split.bytes());
  json.key("columns").beginArray();
  for (const formats::ColumnInfo& column : listed.split.info().columns) {
    json.beginObject();
    json.key("name").text(column.name);
    json.key("type").text(column.type);
    json.endObject();
  }
  json.endArray();
}

std::string splitText(const ListedSplit& listed, const Styles& styles) {
  const scan::Split& split = listed.split;
  const std::optional<int64_t> rows = split.rowCount();
  std::string text = fmt::format(
      "\n{}{} in {} of {}\n", split.name.empty() ? "" : styles.bold(printable(split.name)) + ": ",
      rows ? counted(*rows, "row") : "Rows that --stats counts,",
      counted(std::ssize(split.files), "file"), counted(listed.split.bytes(), "byte"));
  if (listed.measured) {
    text +=
        fmt::format("{} in {}, with lengths of {}\n", counted(listed.measured->tokens, "token"),
                    counted(listed.measured->samples, "sample"), listed.measured->lengthsText());
  }
  text += split.info().note.empty() ? ""
                                    : wrapped(styles.dim("Reading: " + split.info().note + "."), 0);
  TextTable columns("ll");
  for (const formats::ColumnInfo& column : split.info().columns) {
    columns.add({printable(column.name), column.type});
  }
  return text + columns.text();
}

}  // namespace

std::string datasetInfo(Console& console, const std::string& path, bool readsRows) {
  const std::vector<ListedSplit> splits =
      readsRows ? measureSplits(console, path) : listSplits(console, path);
  const std::string& format = splits.front().split.info().format;
  if (!console.wantsJson()) {
    std::string text =
        fmt::format("{}: {} dataset\n", console.styles().bold(printable(path)), format);
    for (const ListedSplit& split : splits) {
      text += splitText(split, console.styles());
    }
    return text;
  }
  JsonWriter json = JsonWriter::report();
  json.key("format").text(format);
  json.key("splits").beginArray();
  for (const ListedSplit& split : splits) {
    json.beginObject();
    writeSplit(json, split);
    json.endObject();
  }
  json.endArray();
  return json.finish() + "\n";
}

}  // namespace batchscope::cli
