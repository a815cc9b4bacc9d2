#include "engine/profiling/loading/table_file.h"

#include "engine/core/text.h"
#include "engine/formats/arrow/arrow_rows.h"
#include "engine/formats/arrow/parquet_sheet.h"
#include "engine/formats/dataset/inflow.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/loading/flat_tables.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/profilers/profilers.h"

namespace batchscope::profiling {
namespace {

using SharedSheet = std::shared_ptr<const formats::Sheet>;

/// A file's layout is judged by this many bytes at its start.
constexpr int64_t tableHeadBytes = 65536;

/// The sheets of a file, each with the plans for reading it.
using PlannedSheets = std::vector<std::pair<SharedSheet, std::vector<FlatPlan>>>;

std::string headOfInput(const formats::ByteSource& input, int64_t bytes) {
  return input.readString(0, std::min(input.size(), bytes));
}

/// Returns at least the first `bytes` of a file's content, which may be compressed.
std::string contentOfTable(const formats::SharedByteSource& input, int64_t bytes,
                           formats::ByteBudget& budget) {
  const formats::Compression compression = formats::compressionOf(headOfInput(*input, 4));
  if (compression == formats::Compression::None) {
    budget.spend(std::min(input->size(), bytes));
    return headOfInput(*input, bytes);
  }
  const std::unique_ptr<formats::Inflow> inflow =
      formats::openInflow(input, compression, 0, int64_t{1} << 26U);
  std::string content;
  for (int64_t charged = 0; charged < bytes && inflow->appendTo(content);) {
    budget.spend(std::ssize(content) - charged);
    charged = std::ssize(content);
  }
  return content;
}

formats::Sheet flatSheetOf(std::string_view text, const Settings& settings, Progress& progress) {
  return {text, [&settings](std::string_view name) { return isFlatHeaderCell(name, settings); },
          progress};
}

/// With both --x and --y, even a profiler's CSV is read as a tidy table.
const Profiler* profilerFor(std::string_view text, const Settings& settings) {
  return settings.has(xOption) && settings.has(yOption) ? nullptr : profilerThatWrote(text);
}

FlatPlan planOfLaunches(const Launches& launches, Layout layout, const Settings& settings) {
  const auto columnOf = [&launches](std::string_view name) {
    return launches.sheet.columnNamed(name).value_or(0);
  };
  FlatPlan plan{.name = launches.name,
                .layout = layout,
                .y = columnOf(launchTimeColumn),
                .unit = "us",
                .repeats = Repeats::Launches};
  chooseAxes(plan, launches.sheet, settings, {launches.axes.back()}, launches.axes);
  std::ranges::transform(launches.keys, std::back_inserter(plan.keys), columnOf);
  for (const size_t axis : plan.axes) {
    if (std::ranges::count(plan.keys, axis) == 0) {
      plan.keys.push_back(axis);
    }
  }
  std::erase(plan.keys, plan.x);
  std::ranges::transform(launches.pooled, std::back_inserter(plan.pooled), columnOf);
  return plan;
}

void noteDoubtfulUnit(const std::string& column, const std::string& unit,
                      std::vector<std::string>& notes) {
  if (!namesTime(column)) {
    notes.push_back(fmt::format(
        "The name {} does not say that it is a time. Its values were taken for {}; give --unit "
        "if they are times, and name another column if they are a throughput.",
        column, unit));
  } else if (unit == "us" && hintsAtOtherUnit(column)) {
    notes.push_back(fmt::format(
        "The values of {} were taken for us. Give --unit if they are in another unit.", column));
  }
}

void noteFlagsAndUnits(const PlannedSheets& sheets, const Settings& settings, Profile& profile) {
  for (const Option* option : {&yOption, &unitOption, &groupOption}) {
    if (profile.layout != Layout::Tidy && settings.has(*option)) {
      profile.notes.push_back(
          fmt::format("{} has no effect unless both --x and --y are given.", option->flag()));
    }
  }
  for (const auto& [sheet, plans] : sheets) {
    for (const size_t column :
         profile.layout == Layout::Tidy ? plans.front().pooled : std::vector<size_t>()) {
      profile.notes.push_back(
          fmt::format("Rows that differ in {} are taken for repeated launches. Name it in --group "
                      "if they are not.",
                      sheet->columns()[column]));
    }
    noteTotals(*sheet, profile.source, profile.notes);
    for (const FlatPlan& plan : plans) {
      if (plan.layout == Layout::Tidy && !settings.has(unitOption)) {
        noteDoubtfulUnit(sheet->columns()[plan.y], plan.unit, profile.notes);
      }
    }
  }
}

void readPlannedSheets(const PlannedSheets& sheets, Settings settings, Progress& progress,
                       Profile& profile) {
  std::vector<std::string> names;
  std::vector<const formats::Sheet*> all;
  for (const auto& [sheet, plans] : sheets) {
    all.push_back(sheet.get());
    std::ranges::transform(plans, std::back_inserter(names), &FlatPlan::name);
  }
  std::ranges::sort(names);
  requireChosenTable(names, settings);
  profile.absentColumns = dropAbsentConditions(all, settings);
  for (const auto& [sheet, plans] : sheets) {
    for (Table& table : readFlatTables(sheet, plans, settings, progress)) {
      const bool isStage = table.layout == Layout::Vidur || table.layout == Layout::TorchTrace;
      table.series = isStage || table.name != stemOfTable(profile.source) ? table.name : "";
      table.file = profile.source;
      profile.tables.push_back(std::move(table));
    }
  }
  std::ranges::stable_sort(profile.tables, {}, &Table::name);
  noteFlagsAndUnits(sheets, settings, profile);
}

/// Only a table of plain values can be one of times. A dataset has lists of tokens.
bool isParquetOfTimes(const formats::SharedByteSource& input, const Settings& settings) {
  const formats::SharedRowFile file = formats::openWithArrow(input, settings);
  std::vector<std::string> names;
  bool isPlain = true;
  for (const formats::ColumnInfo& column : file->info().columns) {
    names.push_back(column.name);
    isPlain &= column.kind == formats::ColumnInfo::Kind::Single;
  }
  return layoutOf(formats::Sheet(names), settings) != Layout::Unknown ||
         (isPlain && std::ranges::any_of(names, namesTime));
}

PlannedSheets sheetsOfLaunches(std::vector<Launches> all, const std::string& stem, Layout layout,
                               const Settings& settings) {
  PlannedSheets sheets;
  for (Launches& launches : all) {
    launches.name = launches.name.empty() ? stem : launches.name;
    const FlatPlan plan = planOfLaunches(launches, layout, settings);
    sheets.emplace_back(std::make_shared<const formats::Sheet>(std::move(launches.sheet)),
                        std::vector{plan});
  }
  return sheets;
}

}  // namespace

std::string textOfTable(std::string bytes) {
  if (formats::startsAsParquet(bytes)) {
    fail("is Parquet, where CSV belongs. Save it as CSV.");
  }
  if (bytes.starts_with("PK\x03\x04")) {
    fail("is a zip archive, such as a spreadsheet's workbook. Save the table as CSV.");
  }
  return formats::decodeText(std::move(bytes));
}

void markUnreadable(Table& table, const Error& error) {
  table.defect = Defect::BadTable;
  table.defectText = error.cause();
  table.defectText.resize(table.defectText.find_last_not_of('.') + 1);
}

std::string stemOfTable(const std::filesystem::path& path) {
  return (path.extension() == ".gz" ? path.stem() : path).stem().string();
}

Profile loadTableFile(const formats::SharedByteSource& input, const Settings& settings,
                      formats::Reading& reading) {
  const std::string stem = stemOfTable(input->name());
  Profile profile{.source = input->name()};
  PlannedSheets sheets;
  SharedSheet sheet;
  if (formats::startsAsParquet(headOfInput(*input, 4))) {
    sheet = std::make_shared<const formats::Sheet>(readParquetSheet(input, settings, reading));
  } else {
    const std::string text = textOfTable(contentOfTable(input, INT64_MAX, *reading.budget));
    if (trimmed(text).empty()) {
      fail("is empty. If it is still being written, wait; else save it again.");
    }
    if (formats::isLfsPointer(text)) {
      profile.tables.push_back(
          {.name = stem, .defect = Defect::LfsPointer, .defectText = std::string(pointerText)});
      return profile;
    }
    if (const Profiler* profiler = profilerFor(text, settings)) {
      profile.layout = profiler->layout;
      sheets = sheetsOfLaunches(profiler->read(text, reading), stem, profile.layout, settings);
    } else {
      sheet = std::make_shared<const formats::Sheet>(flatSheetOf(text, settings, reading.progress));
    }
  }
  profile.notes = std::exchange(reading.notes, {});
  if (sheet) {
    profile.layout = layoutOf(*sheet, settings);
    if (profile.layout == Layout::Unknown) {
      profile.tables.push_back({.name = stem, .sheet = sheet});
      return profile;
    }
    try {
      sheets.emplace_back(sheet, plansFor(stem, *sheet, settings));
    } catch (const LimitError&) {
      throw;
    } catch (const Error& error) {
      // The missing column may be one that the reader left out, which its note then says.
      fail("{}{}", error.what(), profile.notes.empty() ? "" : " " + profile.notes.front());
    }
  }
  readPlannedSheets(sheets, settings, reading.progress, profile);
  return profile;
}

bool startsAsKnownTable(const std::string& path, const Settings& settings) {
  // A pipe can be read only once.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
    return false;
  }
  try {
    formats::ByteBudget budget(INT64_MAX);
    const formats::SharedByteSource input = formats::openInput(path, budget);
    if (formats::startsAsParquet(headOfInput(*input, 4))) {
      return isParquetOfTimes(input, settings);
    }
    std::string head = contentOfTable(input, tableHeadBytes, budget);
    head.resize(std::min(std::ssize(head), tableHeadBytes));
    if (!formats::mayBeText(head)) {
      return false;
    }
    const std::string text = formats::decodeUnchecked(std::move(head));
    const Profiler* profiler = profilerThatWrote(text);
    // Of JSON, only a trace is a table, whatever the texts in it may quote.
    if (trimmed(text).starts_with('{') || path.ends_with(".json")) {
      return profiler != nullptr && profiler->layout == Layout::TorchTrace;
    }
    Progress unwatched;
    return formats::isLfsPointer(text) || profiler != nullptr ||
           layoutOf(flatSheetOf(text, settings, unwatched), settings) != Layout::Unknown;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace batchscope::profiling
