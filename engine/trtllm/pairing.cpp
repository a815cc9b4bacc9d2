#include "engine/trtllm/pairing.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace batchscope::trtllm {
namespace {

/// Returns a key that is equal for an engine and for all results that fit it.
std::string meetingPointOf(const ModelSpec& spec) {
  return joinedPath(spec.model, resultsFileOf(withResultsOf(spec, {})));
}

class WorstByPath {
 public:
  explicit WorstByPath(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      // What is found in an engine's files counts for its folder.
      for (const std::string_view path :
           {std::string_view(finding.tensor), folderOf(finding.tensor)}) {
        Severity& worst = worst_[path];
        worst = std::max(worst, finding.severity);
      }
    }
  }

  std::optional<Severity> of(std::string_view path) const {
    const auto found = worst_.find(path);
    return found != worst_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::map<std::string_view, Severity> worst_;
};

/// Rows without engines, by their meeting point and then by the name of their results.
using LooseRows = std::map<std::string, std::map<std::string, Pairing>>;

LooseRows gatherResults(const Scan& scan, const WorstByPath& worst) {
  LooseRows rows;
  for (const ResultsEntry& entry : scan.inventory.results) {
    const std::string path = tokensFileOf(entry.path, entry.content);
    Pairing& row = rows[meetingPointOf(entry.spec)][std::string(fileNameOf(path))];
    ResultsSet& set = row.results[entry.spec.beam];
    row.spec = entry.spec;
    set.spec = entry.spec;
    set.path = path;
    set.wasChecked = !scan.passedOver.contains(entry.path);
    set.contents.insert(std::ranges::upper_bound(set.contents, entry.content), entry.content);
    set.worst = std::max(set.worst, worst.of(entry.path));
  }
  return rows;
}

}  // namespace

Choice Pairing::choiceAt(int64_t beam) const {
  Choice choice{spec};
  choice.spec.beam = beam;
  if (!results.empty()) {
    const ResultsSet& set = results.contains(beam) ? results.at(beam) : results.begin()->second;
    choice.spec.beam = set.spec.beam;
    choice.olderResults = set.path.ends_with(resultsPathOf(choice.spec)) ? "" : set.path;
  }
  return choice;
}

bool Pairing::answersTo(const ModelSpec& wanted) const {
  return wanted.model == spec.model &&
         (enginePath.empty() || engineKeysOf(wanted) == engineKeysOf(spec)) &&
         (results.empty() || resultsKeysOf(wanted) == resultsKeysOf(spec));
}

Choice Pairings::firstSight() const {
  const auto appeal = [](const Pairing& row) {
    const bool isBase = row.answersTo(presetsFor(row.spec.model).front().spec);
    return std::tuple(!row.results.empty(), !row.enginePath.empty(), isBase,
                      row.spec.model == modelOption.defaultValue);
  };
  if (rows.empty()) {
    return {presetsFor(std::string(modelOption.defaultValue)).front().spec};
  }
  return std::ranges::max_element(rows, {}, appeal)->choiceAt(1);
}

std::optional<Choice> Pairings::choiceConcerning(const std::string& path) const {
  const auto user = firstUsers.find(path);
  const std::string& wanted = user != firstUsers.end() ? user->second : path;
  for (const Pairing& row : rows) {
    if (row.enginePath == wanted || row.enginePath == folderOf(wanted)) {
      return row.choiceAt(1);
    }
    for (const auto& [beam, set] : row.results) {
      const auto isWanted = [&wanted, &tokens = set.path](Content content) {
        return sidecarOf(tokens, content) == wanted;
      };
      if (std::ranges::any_of(set.contents, isWanted) || folderOf(folderOf(set.path)) == wanted) {
        return row.choiceAt(beam);
      }
    }
  }
  return std::nullopt;
}

Pairings pairUp(const Scan& scan) {
  const WorstByPath worst(scan.verdicts.findings);
  const LooseRows loose = gatherResults(scan, worst);
  std::set<std::string> met;
  std::vector<Pairing> rows;

  for (const auto& [path, spec] : scan.inventory.engines) {
    const auto fitting = loose.find(meetingPointOf(spec));
    if (fitting == loose.end()) {
      rows.push_back({spec, path, worst.of(path)});
      continue;
    }
    met.insert(fitting->first);
    for (const auto& [name, row] : fitting->second) {
      rows.push_back({withResultsOf(spec, row.spec), path, worst.of(path), row.results});
    }
  }
  for (const auto& [point, named] : loose) {
    for (const auto& [name, row] : named) {
      if (!met.contains(point)) {
        rows.push_back(row);
      }
    }
  }
  std::ranges::stable_sort(rows, {},
                           [](const Pairing& row) -> const std::string& { return row.spec.model; });

  std::set<int64_t> widths{1};
  for (const ResultsEntry& entry : scan.inventory.results) {
    widths.insert(entry.spec.beam);
  }
  return {{widths.begin(), widths.end()}, std::move(rows), scan.firstUsers};
}

}  // namespace batchscope::trtllm
