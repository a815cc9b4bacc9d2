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
  std::string path;  ///< of the tokens
  std::vector<Content> contents;
  std::optional<Severity> worst;  ///< of the findings on them
  bool wasChecked = true;         ///< against its prompts

  bool hasTokens() const { return !contents.empty() && contents.front() == Content::Tokens; }
};

/// What to resolve, in order to see a part of the tree.
struct Choice {
  ModelSpec spec;
  std::string olderResults;  ///< their path, if the spec now gives them another name
};

/// An engine and one name of results that a test of it would read, at each beam width. Either side
/// may be absent.
struct Pairing {
  ModelSpec spec;          ///< of both
  std::string enginePath;  ///< or empty
  std::optional<Severity> engineWorst;
  std::map<int64_t, ResultsSet> results;  ///< by beam width

  /// At that width if it has results of it, or has none at all; else at its narrowest.
  Choice choiceAt(int64_t beam) const;

  bool answersTo(const ModelSpec& wanted) const;
};

/// The tree's engines against its results, in the order of their models and names.
struct Pairings {
  std::vector<int64_t> beamWidths;
  std::vector<Pairing> rows;
  std::map<std::string, std::string> firstUsers;  ///< as in the scan

  /// The base spec where the tree has it whole, else the first that it has whole.
  Choice firstSight() const;

  /// One that leads to a finding's path. Nothing for a name that no spec has.
  std::optional<Choice> choiceConcerning(const std::string& path) const;
};

Pairings pairUp(const Scan& scan);

}  // namespace batchscope::trtllm
