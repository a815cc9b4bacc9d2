#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/trtllm/scan.h"

namespace batchscope::trtllm {

/// A results file with its sidecars. Any of them may be absent, but not all.
struct ResultsSet {
  ModelSpec spec;
  std::string path;  ///< It is the path of the file of tokens.
  std::vector<Content> contents;
  std::optional<Severity> worst;  ///< It is the worst severity of the findings on these files.
  bool wasChecked = true;         ///< It says whether the files were checked against their prompts.

  bool hasTokens() const { return !contents.empty() && contents.front() == Content::Tokens; }
};

/// The spec to resolve in order to show one part of the tree.
struct Choice {
  ModelSpec spec;
  /// It is the path of the results, if they have an older name than the spec now gives them.
  std::string olderResults;
};

/// An engine and one name of results that a test of it would read, at each beam width. Either side
/// may be absent.
struct Pairing {
  ModelSpec spec;          ///< It fits both the engine and the results.
  std::string enginePath;  ///< It is empty if there is no engine.
  std::optional<Severity> engineWorst;
  std::map<int64_t, ResultsSet> results;  ///< The key is the beam width.

  /// Returns the choice for that beam width. If there are results, but none of that width, it takes
  /// the smallest width that has some.
  Choice choiceAt(int64_t beam) const;

  bool answersTo(const ModelSpec& wanted) const;
};

/// The tree's engines against its results, in the order of their models and names.
struct Pairings {
  std::vector<int64_t> beamWidths;
  std::vector<Pairing> rows;
  std::map<std::string, std::string> firstUsers;  ///< See Scan::firstUsers.

  /// Returns the choice to show first. That is the base spec if the tree has both its engine and
  /// its results, and else the first spec that has both.
  Choice firstSight() const;

  /// Returns a choice that leads to a finding's path, or nothing for a name that no spec has.
  std::optional<Choice> choiceConcerning(const std::string& path) const;
};

Pairings pairUp(const Scan& scan);

}  // namespace batchscope::trtllm
