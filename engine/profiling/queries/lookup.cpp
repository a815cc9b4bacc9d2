#include "engine/profiling/queries/lookup.h"

#include <algorithm>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/curves/accuracy.h"
#include "engine/profiling/curves/curve_doubts.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/queries/part_lookup.h"

namespace batchscope::profiling {
namespace {

constexpr size_t queriesPerReport = 8192;
constexpr size_t leastQueriesPerThread = 256;

Shape gridOf(const Settings& settings) {
  const std::string text = settings.text(gridOption);
  Shape grid;
  for (const std::string_view size : splitAtAny(text, ", ")) {
    grid.push_back(parseInteger(size).value_or(0));
    if (grid.back() < 1) {
      fail("--grid takes sizes of 1 or more, such as 48,8,2, not \"{}\".", text);
    }
  }
  return grid;
}

Answer startAnswer(const Query& query, const Mapping& mapping, Sizes grid, PartLookup& lookup) {
  const auto named = mapping.entries.find(query.mappedOp());
  if (named == mapping.entries.end()) {
    return {.miss = Miss::Unmapped,
            .remark = fmt::format("{} has no entry for {}.", mappingFileName, query.mappedOp())};
  }
  const OpEntry& entry = named->second;
  if (entry.isBad) {
    return {.miss = Miss::BadMapping,
            .remark = fmt::format("The op's entry {}.", entry.lackText())};
  }
  if (entry.mode == Mode::Unsupported) {
    return {
        .miss = Miss::UnsupportedMode,
        .remark = fmt::format("The op's entry has the unknown query_mode {}.", entry.queryMode)};
  }
  if (entry.mode == Mode::Free) {
    return {.basis = Basis::Measured,
            .confidence = 1,
            .remark = "The mapping counts this op as free.",
            .isFree = true};
  }

  try {
    std::vector<OpPart> parts = partsOf(query, entry, grid);
    if (entry.mode != Mode::Composite) {
      return lookup.start(std::move(parts.front()));
    }
    Answer whole;
    for (OpPart& part : parts) {
      whole.parts.push_back(lookup.start(std::move(part)));
    }
    return whole;
  } catch (const InvalidQuery& invalid) {
    return {.miss = Miss::InvalidQuery, .remark = fmt::format("The op needs {}.", invalid.lack)};
  }
}

void noteBadRows(const Profile& profile, Answer& answer) {
  for (Answer& part : answer.parts) {
    noteBadRows(profile, part);
  }
  if (answer.asked) {
    for (const std::string& name : answer.asked->kernels) {
      if (const Table* table = profile.tableNamed(name);
          table != nullptr && !table->badRows.empty()) {
        answer.withBadRows.push_back(table);
      }
    }
  }
}

/// Adds up the ends of the parts' ranges. The result is wider than it would be for independent
/// errors.
void sumUpRanges(Answer& whole) {
  for (const Answer& part : whole.parts) {
    whole.range.best += part.range.best;
    whole.range.low += part.range.low;
    whole.range.high += part.range.high;
    whole.warning = whole.warning.empty() ? part.warning : whole.warning;
  }
  if (!std::ranges::all_of(whole.parts, &TimeRange::hasEnds, &Answer::range)) {
    whole.range = {whole.range.best};
  }
}

void sumUpParts(Answer& whole) {
  const int64_t parts = std::ssize(whole.parts);
  const int64_t measured = std::ranges::count(whole.parts, Basis::Measured, &Answer::basis);
  const int64_t missed = std::ranges::count(whole.parts, Basis::Miss, &Answer::basis);
  bool communicates = false;
  for (const Answer& part : whole.parts) {
    whole.microseconds += missed == 0 || part.basis == Basis::Measured ? part.microseconds : 0;
    communicates |= part.asked && std::holds_alternative<CommunicationNeed>(part.asked->need);
  }

  if (measured == parts) {
    whole.basis = Basis::Measured;
    whole.confidence = communicates ? 0.9 : 0.8;
    whole.remark = fmt::format("The sum of {}.", counted(parts, "measured part"));
  } else if (missed == 0) {
    whole.basis = Basis::Interpolated;
    whole.confidence = 0.5;
    whole.remark = fmt::format("The sum of {}, {} of them interpolated.", counted(parts, "part"),
                               parts - measured);
  } else {
    whole.basis = measured > 0 ? Basis::Partial : Basis::Miss;
    whole.miss = Miss::SubKernelMiss;
    whole.confidence = static_cast<double>(measured) / static_cast<double>(parts);
    whole.remark = fmt::format(
        "{} of {} missed. {}", missed, counted(parts, "part"),
        measured > 0 ? "This is the sum of the measured ones alone, so the op takes longer."
                     : "None was measured.");
  }
}

/// What one thread answers queries with.
struct Searcher {
  Searcher(const Profile& profile, const Settings& settings)
      : tables(profile), lookup(profile, settings), curves(profile) {}

  AnswerAt find(const Query& query, const Mapping& mapping, Sizes grid) {
    if (const std::optional<AnswerAt> recalled = curves.recall(query)) {
      return *recalled;
    }
    searched.push_back(startAnswer(query, mapping, grid, lookup));
    noteBadRows(tables, searched.back());
    curves.remember(searched.back());
    return {&searched.back()};
  }

  const Profile& tables;
  PartLookup lookup;
  KnownCurves curves;
  std::deque<Answer> searched;
};

}  // namespace

Answers::Answers(const Context& context, const Profile& profile, const std::vector<Query>& queries,
                 const Settings& settings)
    : entries_(queries.size()) {
  const Shape grid = gridOf(settings);
  tbb::enumerable_thread_specific<Searcher> searchers(std::cref(profile), std::cref(settings));
  const auto answerAll = [&](const tbb::blocked_range<size_t>& some) {
    Searcher& searcher = searchers.local();
    for (size_t query = some.begin(); query < some.end(); ++query) {
      entries_[query].found = searcher.find(queries[query], profile.mapping, grid);
    }
  };
  for (size_t first = 0; first < size(); first += queriesPerReport) {
    context.progress.report("Looking up", static_cast<double>(first) / static_cast<double>(size()));
    const size_t end = std::min(first + queriesPerReport, size());
    tbb::parallel_for(tbb::blocked_range(first, end, leastQueriesPerThread), answerAll);
  }
  for (Searcher& searcher : searchers) {
    searched_.push_back(std::move(searcher.searched));
  }
  const Probes probes = listProbes();
  CurveBatch batch(context, probes.sets);
  estimates_ = batch.estimates(probes.all);
  methods_.reserve(probes.all.size());
  for (const Probe& probe : probes.all) {
    methods_.push_back(batch.resolved(probe.curve, probe.method));
  }
}

Answers::Probes Answers::listProbes() {
  Probes probes;
  std::unordered_map<const PointSet*, int64_t> placeOfSet;
  probes.all.reserve(size());
  for (Entry& entry : entries_) {
    entry.firstEstimate = std::ssize(probes.all);
    for (const Answer& answer : entry.found.answer->lookUps()) {
      if (answer.basis != Basis::Interpolated) {
        continue;
      }
      const auto [known, isNew] = placeOfSet.try_emplace(answer.set.get(), std::ssize(probes.sets));
      if (isNew) {
        probes.sets.push_back(answer.set.get());
        probes.firstOfSet.push_back(&answer);
      }
      const std::optional<int64_t> ownX = entry.found.x;
      const double x = ownX ? static_cast<double>(*ownX) : answer.x;
      probes.all.push_back({known->second, x, answer.method});
    }
  }
  return probes;
}

void Answers::addRanges(const Context& context, const Profile& profile) {
  const Probes probes = listProbes();
  std::map<std::string, CurveDoubts> doubtsOfTable;
  std::vector<Doubt> doubts;
  for (const Answer* answer : probes.firstOfSet) {
    const Table& table = *profile.tableNamed(answer->tableOfSet);
    const auto [ofTable, isNew] = doubtsOfTable.try_emplace(table.name, context, table);
    ofTable->second.appendThoseOf(*answer->set, doubts);
    if (isNew) {
      warningOfTable_[table.name] = warningAbout(answer->method, errorsOfTable(context, table));
    }
  }
  ranges_ = CurveBatch(context, probes.sets).ranges(probes.all, doubts);
}

Answer Answers::operator[](size_t query) const {
  const Entry& entry = entries_[query];
  Answer whole = *entry.found.answer;
  if (entry.found.x) {
    moveTo(*entry.found.x, whole);
  }
  int64_t estimate = entry.firstEstimate;
  for (Answer& answer : whole.parts.empty() ? std::span(&whole, 1) : std::span(whole.parts)) {
    if (answer.basis == Basis::Interpolated) {
      takeEstimate(estimates_[estimate], methods_[estimate], answer);
      if (!ranges_.empty()) {
        answer.range = ranges_[estimate];
        answer.warning = warningOfTable_.at(answer.tableOfSet);
      }
      ++estimate;
    } else if (answer.basis == Basis::Measured) {
      answer.range = {answer.microseconds, answer.microseconds, answer.microseconds};
    }
  }
  if (!whole.parts.empty()) {
    sumUpParts(whole);
    sumUpRanges(whole);
  }
  return whole;
}

double Answers::microsecondsOf(size_t query) const {
  const Entry& entry = entries_[query];
  return entry.found.answer->basis == Basis::Interpolated ? estimates_[entry.firstEstimate].y
                                                          : (*this)[query].microseconds;
}

std::vector<std::string> Answers::warnings() const {
  std::vector<std::string> all;
  for (const auto& [table, warning] : warningOfTable_) {
    all.insert(all.end(), warning.empty() ? 0 : 1, warning);
  }
  return all;
}

std::string Answers::toJson() const {
  JsonWriter json = JsonWriter::report();
  json.key("results").beginArray();
  for (size_t query = 0; query < size(); ++query) {
    writeAnswer(json, (*this)[query]);
  }
  json.endArray();
  return json.finish();
}

std::vector<Answer> lookUp(const Context& context, const Profile& profile,
                           const std::vector<Query>& queries, const Settings& settings) {
  Answers answers(context, profile, queries, settings);
  answers.addRanges(context, profile);
  std::vector<Answer> all;
  all.reserve(answers.size());
  for (size_t query = 0; query < answers.size(); ++query) {
    all.push_back(answers[query]);
  }
  return all;
}

}  // namespace batchscope::profiling
