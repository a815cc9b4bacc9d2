#pragma once

#include <batchscope/batchscope.h>

#include "engine/core/dump.h"
#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/settings.h"
#include "engine/session/session.h"

// This file converts between the facade's types and the engine's own.

namespace batchscope::api {

struct Access {
  static const batchscope::Dump& contentOf(const Dump& dump);
  static Dump dumpOf(batchscope::Dump content);
  static Dump dumpOf(const std::vector<NamedTensor>& tensors);
  static const batchscope::Tensor& contentOf(const Tensor& tensor);
  static Tensor tensorOf(batchscope::Tensor content);
};

batchscope::Settings engineSettings(const Settings& settings);

/// Returns `work()`, and turns whatever it throws into the facade's Error.
template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const std::exception& exception) {
    throw Error(explain(exception));
  }
}

}  // namespace batchscope::api
