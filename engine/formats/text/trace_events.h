#pragma once

// The events of a trace in Chrome's format, as torch.profiler writes it. A trace may take
// gigabytes, so its events are handed on one by one and no tree is built.

#include <functional>
#include <string>
#include <vector>

#include "engine/core/progress.h"

namespace batchscope::formats {

struct TraceInput {
  std::vector<double> sizes;  ///< They are empty for a scalar, and for a list of tensors.
  double elements = 0;        ///< For a list of tensors, it counts those of all.
  std::string type;
};

struct TraceEvent {
  std::string category;
  std::string name;
  std::string process;
  std::string thread;
  double start = 0;  ///< Times are in microseconds.
  double duration = 0;
  std::string externalId;
  std::string correlation;
  bool hasShapes = false;
  std::vector<TraceInput> inputs;
};

/// Calls `take` for each entry of traceEvents. Throws Error, with the place, for text that is no
/// JSON.
void readTraceEvents(std::string_view text, Progress& progress,
                     const std::function<void(const TraceEvent&)>& take);

}  // namespace batchscope::formats
