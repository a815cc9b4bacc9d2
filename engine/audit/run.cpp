#include "engine/audit/run.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet.h"

namespace batchscope::audit {
namespace {

bool isDump(const RunFile& file) {
  return file.record->status != Status::Skipped;
}

size_t sharedFolderLength(const std::vector<SharedRecord>& records) {
  std::string_view shared = records.empty() ? std::string_view() : records.front()->file;
  for (const SharedRecord& record : records) {
    shared = {shared.begin(), std::ranges::mismatch(shared, record->file).in1};
  }
  return shared.rfind('/') + 1;
}

bool comesEarlier(const RunFile& a, const RunFile& b) {
  const auto orderOf = [](const RunFile& file) {
    return std::tuple(!isDump(file), !file.place.step, file.place);
  };
  const auto order = orderOf(a) <=> orderOf(b);
  return std::is_neq(order) ? std::is_lt(order) : NaturalOrder()(a.record->file, b.record->file);
}

Verdict verdictOn(const Record& record) {
  static constexpr std::array bySeverity{Verdict::Note, Verdict::Warning, Verdict::Error};
  if (record.status == Status::Unreadable) {
    return Verdict::Unreadable;
  }
  const std::optional<Severity> worst = record.worst();
  return worst ? bySeverity.at(static_cast<size_t>(*worst)) : Verdict::Clean;
}

std::array<double, 4> measuresOf(const Figures& figures) {
  const auto orNan = [](std::optional<int64_t> count) {
    return count ? static_cast<double>(*count) : std::nan("");
  };
  return {orNan(figures.tokens), figures.trainedShare(), figures.paddingShare(),
          orNan(figures.longest)};
}

void addDump(Run& run, const RunFile& file) {
  const int64_t index = run.dumpCount();
  if (index == 0 || !file.place.step || file.place.step != run.files[index - 1].place.step) {
    run.stepOffsets.push_back(index);
  }
  run.hasSteps = run.hasSteps || file.place.step;
  if (const std::optional<int64_t> rank = file.place.rank) {
    const auto [least, most] = run.ranks.value_or(std::pair(*rank, *rank));
    run.ranks = {std::min(least, *rank), std::max(most, *rank)};
  }
  run.verdicts.push_back(verdictOn(*file.record));
  const std::array<double, 4> measures = measuresOf(file.record->figures);
  for (size_t measure = 0; measure < measures.size(); ++measure) {
    run.measures.at(measure).push_back(static_cast<float>(measures.at(measure)));
  }
}

bool passes(const Run& run, int64_t dump, RunFilter filter) {
  const Verdict verdict = run.verdicts[dump];
  switch (filter.kind) {
    case RunFilter::Kind::Faulty:
      return verdict >= Verdict::Warning;
    case RunFilter::Kind::OfRule:
      return verdict != Verdict::Clean &&
             run.files[dump].record->findingOf(*filter.rule) != nullptr;
    case RunFilter::Kind::Unreadable:
      return verdict == Verdict::Unreadable;
    default:
      return true;
  }
}

}  // namespace

std::string Run::labelOf(int64_t index) const {
  return files[index].place.step ? files[index].place.text() : std::string(shortNameOf(index));
}

IndexRange Run::stepAround(int64_t dump) const {
  const auto end = std::ranges::upper_bound(stepOffsets, dump);
  return end != stepOffsets.end() ? IndexRange{*std::prev(end), *end} : IndexRange::one(dump);
}

std::optional<int64_t> Run::indexOf(std::string_view file) const {
  const auto found = std::ranges::find_if(
      files, [file](const RunFile& each) { return each.record->file == file; });
  return found != files.end() ? std::optional(found - files.begin()) : std::nullopt;
}

int64_t Run::find(std::string_view text) const {
  std::string numbers(text);
  std::erase(numbers, ',');
  const std::vector<std::string_view> parts = splitAtAny(numbers, ": ");
  const Place wanted{parts.empty() ? std::nullopt : parseInteger(parts[0]),
                     parts.size() == 2 ? parseInteger(parts[1]) : std::nullopt};

  for (int64_t index = 0; index < std::ssize(files); ++index) {
    const Place& place = files[index].place;
    if (hasSteps && wanted.step
            ? place.step >= wanted.step && (!wanted.rank || place.rank == wanted.rank)
            : shortNameOf(index).find(trimmed(text)) != std::string_view::npos) {
      return index;
    }
  }
  fail("There is no file at \"{}\". Give STEP, STEP:RANK, or a part of a name.", text);
}

std::vector<int64_t> Run::select(RunFilter filter) const {
  const bool wantsSkipped = filter.kind == RunFilter::Kind::Skipped;
  const IndexRange range =
      wantsSkipped ? IndexRange{dumpCount(), std::ssize(files)} : IndexRange{0, dumpCount()};
  std::vector<int64_t> indices;
  for (int64_t index = range.begin; index < range.end; ++index) {
    if (wantsSkipped || passes(*this, index, filter)) {
      indices.push_back(index);
    }
  }
  return indices;
}

std::string Run::csvOf(const std::vector<int64_t>& indices) const {
  using Line = std::vector<std::string>;
  const auto cell = [](std::optional<int64_t> count) {
    return count ? std::to_string(*count) : "";
  };
  std::string csv;
  formats::appendCsvLine(csv, Line{"file", "status", "step", "rank", "sequences", "tokens",
                                   "trained", "padding", "longest", "findings"});
  for (const int64_t index : indices) {
    const auto& [record, place] = files[index];
    const Figures& figures = record->figures;
    formats::appendCsvLine(
        csv,
        Line{record->file, std::string(nameOf(record->status)), cell(place.step), cell(place.rank),
             cell(figures.sequences), cell(figures.tokens), cell(figures.trained),
             cell(figures.padding), cell(figures.longest), remarkOn(*record)});
  }
  return csv;
}

Run makeRun(std::vector<SharedRecord> records) {
  Run run{.folderLength = sharedFolderLength(records)};
  run.files.reserve(records.size());
  for (SharedRecord& record : records) {
    record->addTo(run.summary);
    const Place place = placeInName(std::string_view(record->file).substr(run.folderLength));
    run.files.push_back({std::move(record), place});
  }
  if (!std::ranges::is_sorted(run.files, comesEarlier)) {
    std::ranges::sort(run.files, comesEarlier);
  }
  for (const RunFile& file : run.files) {
    if (isDump(file)) {
      addDump(run, file);
    }
  }
  run.stepOffsets.push_back(run.dumpCount());
  return run;
}

std::string remarkOn(const Record& record) {
  std::vector<std::string> rules;
  for (const Finding& finding : record.findings) {
    if (record.findingOf(*finding.rule) == &finding) {
      rules.emplace_back(names::lastPart(finding.rule->id));
    }
  }
  return record.status == Status::Checked ? listed(rules) : record.reason;
}

}  // namespace batchscope::audit
