#include "engine/audit/run.h"

#include <algorithm>
#include <cmath>

#include "engine/audit/summary.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet.h"
#include "engine/run/rules/across_steps.h"

namespace batchscope::audit {
namespace {

bool isDump(const RunFile& file) {
  return file.record->status != Status::Skipped;
}

bool comesEarlier(const RunFile& a, const RunFile& b) {
  const auto orderOf = [](const RunFile& file) {
    return std::tuple(!isDump(file), !file.place.step, file.place);
  };
  const auto order = orderOf(a) <=> orderOf(b);
  return std::is_neq(order) ? std::is_lt(order) : NaturalOrder()(a.record->file, b.record->file);
}

Verdict verdictOn(const Run& run, int64_t dump) {
  static constexpr std::array bySeverity{Verdict::Note, Verdict::Warning, Verdict::Error};
  if (run.files[dump].record->status == Status::Unreadable) {
    return Verdict::Unreadable;
  }
  const std::optional<Severity> worst = run.worstOf(dump);
  return worst ? bySeverity.at(static_cast<size_t>(*worst)) : Verdict::Clean;
}

bool showsRule(const Run& run, const RunFile& file, const Rule& rule) {
  return file.record->findingOf(rule) != nullptr ||
         std::ranges::any_of(file.marks,
                             [&](uint8_t mark) { return run.findingsOnSteps[mark].rule == &rule; });
}

void judgeAsWhole(Run& run, const Settings& settings, bool isWhole) {
  Summary summary(run.folderLength);
  for (const RunFile& file : run.files) {
    summary.add(*file.record);
  }
  for (auto& [finding, marks] : summary.finish(settings, isWhole)) {
    for (const auto [index, original] : marks) {
      RunFile& file = run.files[index];
      file.marks.push_back(static_cast<uint8_t>(run.findingsOnSteps.size()));
      file.original = std::max(file.original, original);
    }
    if (finding.rule == &run::rules::drift) {
      run.driftStarts.push_back(marks.front().file);
    }
    run.findingsOnSteps.push_back(std::move(finding));
  }
  run.summary = summary.tally();
}

std::array<double, 4> measuresOf(const Figures& figures) {
  const auto orNan = [](std::optional<int64_t> count) {
    return count ? static_cast<double>(*count) : std::nan("");
  };
  return {orNan(figures.tokens), figures.trainedShare(), figures.paddingShare(),
          orNan(figures.longest)};
}

void addRepeat(Run& run, int64_t dump, int64_t original) {
  // Where only some ranks repeat, the others' dumps lie in between.
  const size_t steps = run.stepOffsets.size();
  const int64_t stepBefore = run.stepOffsets[steps - std::min<size_t>(steps, 2)];
  if (run.repeats.empty() || run.repeats.back().dumps.end <= stepBefore) {
    run.repeats.push_back({IndexRange::one(dump), IndexRange::one(original)});
  }
  auto& [dumps, originals] = run.repeats.back();
  dumps.end = dump + 1;
  originals = {std::min(originals.begin, original), std::max(originals.end, original + 1)};
}

void addDump(Run& run, const RunFile& file) {
  const int64_t index = run.dumpCount();
  if (index == 0 || !file.place.step || file.place.step != run.files[index - 1].place.step) {
    run.stepOffsets.push_back(index);
  }
  run.hasShards = run.hasShards || file.record->shard;
  run.hasSteps = run.hasSteps || file.place.step;
  if (const std::optional<int64_t> rank = file.place.rank) {
    const auto [least, most] = run.ranks.value_or(std::pair(*rank, *rank));
    run.ranks = {std::min(least, *rank), std::max(most, *rank)};
  }
  run.verdicts.push_back(verdictOn(run, index));
  ++run.dumpsOfVerdict.at(static_cast<size_t>(run.verdicts.back()));
  if (file.original >= 0) {
    addRepeat(run, index, file.original);
  }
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
      return verdict != Verdict::Clean && showsRule(run, run.files[dump], *filter.rule);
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

std::vector<Finding> Run::findingsOf(int64_t index) const {
  std::vector<Finding> findings = files[index].record->findings;
  for (const uint8_t mark : files[index].marks) {
    findings.push_back(findingsOnSteps[mark]);
  }
  sortWorstFirst(findings);
  return findings;
}

std::optional<Severity> Run::worstOf(int64_t index) const {
  std::optional<Severity> worst = files[index].record->worst();
  for (const uint8_t mark : files[index].marks) {
    worst = std::max(worst, std::optional(findingsOnSteps[mark].severity));
  }
  return worst;
}

std::string Run::remarkOn(int64_t index) const {
  std::vector<std::string> rules;
  for (const Finding& finding : findingsOf(index)) {
    if (const std::string_view name = names::lastPart(finding.rule->id);
        std::ranges::count(rules, name) == 0) {
      rules.emplace_back(name);
    }
  }
  const Record& record = *files[index].record;
  return record.status == Status::Checked ? listed(rules) : record.reason;
}

std::vector<int64_t> Run::groupOf(int64_t index) const {
  const std::optional<ShardOfGroup>& own = files[index].record->shard;
  if (!own || own->count > dumpCount()) {
    return {};
  }
  std::vector<int64_t> group(own->count, -1);
  const IndexRange step = files[index].place.step ? stepAround(index) : IndexRange{0, dumpCount()};
  for (int64_t other = step.end; other-- > step.begin;) {
    const std::optional<ShardOfGroup>& shard = files[other].record->shard;
    if (shard && shard->group == own->group && shard->count == own->count) {
      group[shard->index] = other;
    }
  }
  group[own->index] = index;
  return std::ranges::count(group, -1) == 0 ? group : std::vector<int64_t>();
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
    const SharedRecord& record = files[index].record;
    const Place& place = files[index].place;
    const Figures& figures = record->figures;
    formats::appendCsvLine(
        csv,
        Line{record->file, std::string(nameOf(record->status)), cell(place.step), cell(place.rank),
             cell(figures.sequences), cell(figures.tokens), cell(figures.trained),
             cell(figures.padding), cell(figures.longest), remarkOn(index)});
  }
  return csv;
}

Run makeRun(std::vector<SharedRecord> records, const Settings& settings, bool isWhole) {
  SharedFolder folder;
  for (const SharedRecord& record : records) {
    folder.add(record->file);
  }
  Run run{.folderLength = folder.length()};
  run.files.reserve(records.size());
  for (SharedRecord& record : records) {
    const Place place = placeInName(std::string_view(record->file).substr(run.folderLength));
    run.files.push_back({std::move(record), place});
  }
  if (!std::ranges::is_sorted(run.files, comesEarlier)) {
    std::ranges::sort(run.files, comesEarlier);
  }
  judgeAsWhole(run, settings, isWhole);
  for (const RunFile& file : run.files) {
    if (isDump(file)) {
      addDump(run, file);
    }
  }
  run.stepOffsets.push_back(run.dumpCount());
  return run;
}

}  // namespace batchscope::audit
