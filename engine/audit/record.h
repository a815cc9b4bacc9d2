#pragma once

// What an audit knows of one file.

#include <optional>
#include <string>
#include <vector>

#include "engine/core/finding.h"
#include "engine/core/json_writer.h"

namespace batchscope::audit {

enum class Status : uint8_t { Checked, Unreadable, Skipped };

std::string_view nameOf(Status status);

/// Each is absent unless some batch says.
struct Figures {
  std::optional<int64_t> sequences;
  std::optional<int64_t> tokens;
  std::optional<int64_t> trained;
  std::optional<int64_t> padding;  ///< in slots
  std::optional<int64_t> longest;

  void add(const Figures& other);
  void writeJson(JsonWriter& json) const;

  /// Of the tokens. It is NaN if unknown, and above 1 if padding is trained.
  double trainedShare() const;

  /// Of the slots, or NaN.
  double paddingShare() const;

  /// "3 sequences · 27 tokens · 66.7% trained · 10.0% padding", or empty.
  std::string headline() const;
};

/// As much of a finding as leads back to it.
struct NotedFinding {
  const Rule* rule = nullptr;
  Severity severity = Severity::Error;
  std::string message;
  std::string batch;
};

struct Record {
  std::string file;
  Status status = Status::Checked;
  std::string reason;  ///< unless it was checked
  Figures figures;
  std::vector<NotedFinding> findings;  ///< the worst first
  std::vector<const Rule*> unchecked;

  /// A file that cannot be read counts as an error.
  std::optional<Severity> worst() const;

  /// Its first finding of that rule, or null.
  const NotedFinding* findingOf(const Rule& rule) const;

  /// In the order of the findings.
  std::vector<const NotedFinding*> firstOfEachRule() const;
};

/// The rule of that very id. One that a later release has added gets a stand-in, which lasts.
const Rule& ruleInReport(std::string_view id);

}  // namespace batchscope::audit
