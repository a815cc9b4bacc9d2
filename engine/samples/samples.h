#pragma once

// Batches to try Batchscope on. They are generated from fixed seeds, and hold no real data.

#include <span>
#include <string_view>

#include "engine/core/dump.h"
#include "engine/samples/files.h"
#include "engine/tokenizer/load.h"

namespace batchscope::samples {

struct Sample {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  std::vector<NamedTensor> (*makeTensors)();

  bool hasText = true;  ///< It is set if the samples' tokenizer fits its ids.

  /// A sample that is a folder of files has this in the place of `makeTensors`.
  Files (*makeFiles)() = nullptr;
  bool isReadFromDisk = false;  ///< It is set if those files are a run or a dataset.

  /// Returns the sample as a dump, which holds its settings as one-element tensors.
  Dump makeDump() const;
};

/// Returns the tokenizer of the samples that have text. It is made once.
tokenizer::SharedTokenizer builtInTokenizer();

/// Returns all samples. The first is the one to show when the user names none.
std::span<const Sample> all();

/// Returns the sample of that name. Throws Error, listing the names, if there is none.
const Sample& named(std::string_view name);

}  // namespace batchscope::samples
