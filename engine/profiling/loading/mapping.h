#pragma once

// What op_mapping.yaml says.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/formats/reading.h"

namespace batchscope::profiling {

enum class Mode : uint8_t {
  Compute,
  Elementwise,
  Attention,
  Communication,
  Moe,
  Composite,
  Free,
  Unsupported
};

std::string_view nameOf(Mode mode);

/// Keys by their dotted paths, with their values as text.
using KeyTexts = std::vector<std::pair<std::string, std::string>>;

struct OpEntry {
  std::string op;
  Mode mode = Mode::Compute;
  bool isBad = false;
  std::vector<std::string> kernels;  ///< The kernel_type comes first, and then its alternates.
  std::vector<std::string> subKernels;
  std::optional<int64_t> inputCount;
  std::string queryMode;
  KeyTexts keys;  ///< These are all of the entry's keys, even those that have no effect.

  /// Returns, for each look-up of the op, the tables that it may use. It returns none for a
  /// built-in recipe, which names its own tables.
  std::vector<std::vector<std::string>> kernelLists() const;

  /// Returns the words that say what a bad entry lacks.
  std::string_view lackText() const {
    return mode == Mode::Composite ? "is a composite without sub_kernels" : "has no kernel_type";
  }
};

struct Mapping {
  std::map<std::string, OpEntry, std::less<>> entries;
  std::string communicationFolder;
  std::set<std::string> sqrtTables;
  KeyTexts keys;  ///< These are the keys outside the entries.

  /// Returns whether an entry of that mode has the table in its kernel list.
  bool lists(std::string_view table, Mode mode) const;
};

/// Throws Error unless `text` is a YAML mapping.
Mapping parseMapping(const std::string& text, formats::Reading& reading);

}  // namespace batchscope::profiling
