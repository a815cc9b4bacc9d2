// The output of nccl-tests and rccl-tests. The names of its columns stand in a comment above the
// rows. They differ from version to version, and in old ones also from collective to collective.

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/profilers/profilers.h"

namespace batchscope::profiling {
namespace {

using Words = std::vector<std::string>;

/// A log may have a terminal's colour codes, and one from a web page has no-break spaces.
std::string withPlainSpacesAndNoColours(std::string_view line) {
  constexpr std::string_view noBreakSpace = "\u00a0";
  std::string plain;
  while (!line.empty()) {
    size_t length = 1;
    if (line.starts_with("\x1b[")) {
      length = std::min(line.find_first_not_of("0123456789;", 2), line.size() - 1) + 1;
    } else if (line.starts_with(noBreakSpace)) {
      length = noBreakSpace.size();
      plain += ' ';
    } else {
      plain += line.front();
    }
    line.remove_prefix(length);
  }
  return plain;
}

/// Returns a line without what srun, mpirun or a container's log puts before it, as "0: ",
/// "[1,0]<stdout>:" or "2025-01-31T12:00:00Z ".
std::string_view withoutRankLabel(std::string_view line) {
  constexpr size_t dateLength = 10;
  if (formats::startsWithDigit(line) && line.find('-') == 4 && line.find('T') == dateLength) {
    line.remove_prefix(std::min(line.find(' '), line.size()));
  }
  constexpr std::string_view tag = "<stdout>:";
  if (const size_t place = line.find(tag); place != std::string_view::npos) {
    return line.substr(place + tag.size());
  }
  const size_t colon = line.find(": ");
  return colon != std::string_view::npos && names::isIndex(trimmed(line.substr(0, colon)))
             ? line.substr(colon + 1)
             : line;
}

/// NCCL_DEBUG=INFO writes "host:pid:tid [0] NCCL INFO ..." even into the middle of a row. Returns
/// what stands before that, with the last number that the host's name may be glued to.
std::string_view beforeNcclMessage(std::string_view line) {
  const size_t message = line.find("] NCCL ");
  if (message == std::string_view::npos) {
    return line;
  }
  const size_t space = line.rfind(' ', std::min(line.find(':'), message));
  return space == std::string_view::npos
             ? std::string_view()
             : line.substr(0, line.find_first_not_of("-.0123456789", space + 1));
}

/// Returns all_reduce for a line that names all_reduce_perf, or else an empty text.
std::string_view collectiveNamedIn(std::string_view line) {
  for (const std::string_view name :
       {"all_reduce", "all_gather", "reduce_scatter", "alltoallv", "alltoall", "broadcast",
        "sendrecv", "hypercube", "reduce", "scatter", "gather"}) {
    if (contains(line, std::string(name) + "_perf")) {
      return name;
    }
  }
  return {};
}

/// One table of the output, which is one run of one test.
struct NcclRun {
  struct Row {
    Words words;
    int64_t line = 0;
  };

  /// Returns a row's cell in the first column that has one of these names, from `first` on.
  std::string cell(const Row& row, std::initializer_list<std::string_view> names,
                   size_t first = 0) const {
    for (size_t column = first; column < std::min(columns.size(), row.words.size()); ++column) {
      if (std::ranges::count(names, columns[column]) > 0) {
        return row.words[column];
      }
    }
    return {};
  }

  /// Adds words to the last row. A collective that reduces nothing may leave its redop blank, so a
  /// number in that place belongs to the next column.
  void extendLastRow(const Words& words) {
    Words& cells = rows.back().words;
    for (const std::string& word : words) {
      const bool isAtRedop = cells.size() < columns.size() &&
                             (columns[cells.size()] == "redop" || columns[cells.size()] == "op");
      if (isAtRedop && formats::parseDecimal(word)) {
        cells.emplace_back();
      }
      cells.push_back(word);
    }
  }

  /// Returns a text that tells the runs of different collectives apart, for old versions that do
  /// not name the collective.
  std::string signature() const {
    const Row& row = rows.back();
    const auto ratioOf = [&](std::string_view above, std::string_view below) {
      return formats::parseDecimal(cell(row, {above})).value_or(0) /
             formats::parseDecimal(cell(row, {below})).value_or(1);
    };
    return fmt::format("{} {} {:.1f} {}", cell(row, {"redop"}), cell(row, {"root"}),
                       ratioOf("busbw", "algbw"), std::round(ratioOf("size", "count")));
  }

  std::string collective;
  std::vector<std::string> devices;  ///< There is one for each rank.
  Words columns;
  std::vector<size_t> timeColumns;
  std::string unit = "us";
  std::vector<Row> rows;
};

class NcclOutput {
 public:
  void takeLine(std::string_view whole, int64_t number) {
    const std::string_view line = trimmed(beforeNcclMessage(withoutRankLabel(whole)));
    const std::vector<std::string_view> split = splitAtAny(line, " \t");
    const Words words(split.begin(), split.end());
    if (const std::string_view name = collectiveNamedIn(line);
        !name.empty() && !contains(line, "concluded")) {
      next_.collective = name;
    }
    if (line.starts_with('#')) {
      takeComment(line, words);
    } else if (!runs.empty() && !words.empty() && formats::parseDecimal(words.front())) {
      takeNumbers(words, number);
    }
  }

  std::vector<NcclRun> runs;

 private:
  void takeComment(std::string_view line, const Words& words) {
    if (words.size() > 2 && words[1] == "Rank") {
      next_.devices.emplace_back(trimmed(line.substr(line.rfind(']') + 1)));
    } else if (contains(line, "nThread")) {
      next_.devices.clear();
    } else if (std::ranges::count(words, "algbw") > 0) {
      NcclRun& run = runs.emplace_back(std::exchange(next_, {}));
      run.columns.assign(words.begin() + 1, words.end());
      for (size_t column = 0; column < run.columns.size(); ++column) {
        if (run.columns[column] == "time" || run.columns[column] == "cputime") {
          run.timeColumns.push_back(column);
        }
      }
      // The versions that call the size "bytes" have no line of units, and count in milliseconds.
      run.unit = std::ranges::count(run.columns, "bytes") > 0 ? "ms" : "us";
    }
  }

  void takeNumbers(const Words& words, int64_t line) {
    NcclRun& run = runs.back();
    const bool startsRow = words.size() > 2 && names::isIndex(words[0]) &&
                           names::isIndex(words[1]) && !formats::parseDecimal(words[2]);
    if (startsRow) {
      run.rows.push_back({{}, line});
      run.extendLastRow(words);
    } else if (!run.rows.empty() && run.rows.back().words.size() < run.columns.size()) {
      run.extendLastRow(words);
    }
  }

  NcclRun next_;
};

/// Gives numbered names to the runs that name no collective. They stay unnamed if all such runs
/// with the same number of ranks look like one collective.
void nameUnnamedRuns(std::vector<NcclRun>& runs) {
  std::map<size_t, std::map<std::string, size_t>> ofRankCount;
  for (const NcclRun& run : runs) {
    if (auto& numberOf = ofRankCount[run.devices.size()]; run.collective.empty()) {
      numberOf.try_emplace(run.signature(), numberOf.size() + 1);
    }
  }
  for (NcclRun& run : runs) {
    if (auto& numberOf = ofRankCount[run.devices.size()];
        run.collective.empty() && numberOf.size() > 1) {
      run.collective = fmt::format("unnamed {}", numberOf[run.signature()]);
    }
  }
}

void addPlacementsOfRow(const NcclRun& run, const NcclRun::Row& row, formats::Sheet& sheet) {
  for (size_t placement = 0; placement < std::min<size_t>(run.timeColumns.size(), 2); ++placement) {
    const size_t first = run.timeColumns[placement];
    const std::string wrong = run.cell(row, {"#wrong"}, first);
    // The bandwidths follow the time, and show that it was printed to its end.
    const std::optional<double> time =
        first + 2 < row.words.size() ? formats::parseDecimal(row.words[first]) : std::nullopt;
    if (!time) {
      sheet.addDamagedRow("it ends before its times do", row.line);
      return;
    }
    if (formats::parseDecimal(wrong).value_or(0) > 0) {
      sheet.addDamagedRow(
          fmt::format("its #wrong is {}, so the collective gave wrong values", wrong), row.line);
      continue;
    }
    sheet.addRow(
        std::array<std::string, 10>{
            row.words[0], fmt::to_string(inMicroseconds(*time, run.unit)), run.collective,
            run.devices.empty() ? "" : std::to_string(run.devices.size()), run.cell(row, {"type"}),
            run.cell(row, {"redop", "op"}), placement == 0 ? "out-of-place" : "in-place",
            run.cell(row, {"algbw"}, first), run.cell(row, {"busbw"}, first),
            run.devices.empty() ? "" : run.devices.front()},
        row.line);
  }
}

std::vector<Launches> readNcclTests(std::string_view text, formats::Reading& /*reading*/) {
  NcclOutput output;
  int64_t line = 0;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    output.takeLine(withPlainSpacesAndNoColours(text.substr(begin, end - begin)), ++line);
    begin = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  std::erase_if(output.runs, [](const NcclRun& run) { return run.rows.empty(); });
  if (output.runs.empty()) {
    fail(
        "is the output of nccl-tests, but has no row of times. See in it why the test has "
        "stopped.");
  }
  nameUnnamedRuns(output.runs);

  formats::Sheet sheet({"size", std::string(launchTimeColumn), "operation", "ranks", "type",
                        "redop", "placement", "algbw", "busbw", "device"});
  for (const NcclRun& run : output.runs) {
    for (const NcclRun::Row& row : run.rows) {
      addPlacementsOfRow(run, row, sheet);
    }
  }
  std::vector<Launches> launches;
  launches.push_back(
      {{}, std::move(sheet), {"size"}, {"operation", "ranks", "type", "redop", "placement"}});
  return launches;
}

}  // namespace

Profiler ncclTestsProfiler() {
  const auto wrote = [](std::string_view head) {
    return (contains(head, "# nthread") && contains(head, "ngpus")) ||
           (contains(head, " out-of-place ") && contains(head, " busbw "));
  };
  return {Layout::NcclTests, wrote, readNcclTests};
}

}  // namespace batchscope::profiling
