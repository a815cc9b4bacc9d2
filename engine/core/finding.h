#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/option.h"
#include "kernels/device/host_array.h"

namespace batchscope {

class JsonWriter;

enum class Severity : uint8_t { Info, Warning, Error };

std::string_view nameOf(Severity severity);

/// The one declaration of a rule.
struct Rule {
  std::string_view id;
  Severity severity = Severity::Warning;
  std::string_view why;     ///< what it does to training
  std::string_view advice;  ///< what to try
};

/// A setting that removes a finding's cause.
struct Cure {
  std::string label;
  const Option* option = nullptr;
  std::string value;
};

struct Finding {
  explicit Finding(const Rule& broken) : rule(&broken), severity(broken.severity) {}

  const Rule* rule;
  Severity severity;
  std::string message;  ///< what was seen and what was expected, in numbers
  int64_t count = 1;
  std::string tensor;  ///< its name in the dump, or empty
  std::optional<int64_t> row;
  std::optional<int64_t> index;
  HostArray<int64_t> offenders;  ///< all of them, as rising flat indices into the tensor
  std::optional<Cure> cure;
};

/// "1 error, 2 warnings", or "no findings".
std::string tallyText(const std::vector<Finding>& findings);

/// Writes the key `findings` and its array.
void writeFindings(JsonWriter& json, const std::vector<Finding>& findings);

}  // namespace batchscope
