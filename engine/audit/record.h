#pragma once

// A record holds what an audit knows of one file.

#include <optional>
#include <string>
#include <vector>

#include "engine/core/cp_split.h"
#include "engine/report/finding.h"
#include "engine/report/tally.h"
#include "engine/report/traits.h"

namespace batchscope::audit {

enum class Status : uint8_t { Checked, Unreadable, Skipped };

std::string_view nameOf(Status status);

/// A file's place in the group of shards with which it was joined and checked.
struct ShardOfGroup {
  int64_t index = 0;
  int64_t count = 0;
  Cut cut = Cut::Sequences;
  std::string group;  ///< It is the file of the first shard, whose record has the group's figures.
};

struct Record {
  std::string file;
  Status status = Status::Checked;
  std::string reason;  ///< It says why the file was not checked, if it was not.
  Figures figures;
  /// The worst come first. Once read from a line, they have only the rule, severity, message and
  /// batch.
  std::vector<Finding> findings;
  RuleList unchecked;
  std::string missed;              ///< It says what was not judged, as in "no labels in this dump".
  std::vector<std::string> notes;  ///< The user should know these things about the reading.
  /// It is the stamp that the file had when it was read. Older reports have none.
  std::string stamp;
  int64_t batches = 0;
  std::optional<Traits> traits;  ///< A checked file has them, unless its report is an older one.
  std::optional<ShardOfGroup> shard;

  /// Returns the severity of the worst finding. A file that cannot be read counts as an error.
  std::optional<Severity> worst() const;

  /// Returns the first finding of that rule, or null.
  const Finding* findingOf(const Rule& rule) const;

  void addTo(Tally& tally) const;
};

/// Returns the rule of exactly that id. A rule that a later release has added gets a stand-in,
/// which lives as long as the program.
const Rule& ruleInReport(std::string_view id);

}  // namespace batchscope::audit
