#pragma once

// The look-up of compute and elementwise ops as a plain scan of every row, with no index.

#include <string>
#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::test {

struct ScannedTensor {
  Shape shape;
  std::string dtype;  ///< as tables name it
};

using ScannedTensors = std::vector<ScannedTensor>;

struct ScannedRow {
  ScannedTensors tensors;  ///< its inputs or, for an elementwise op, its outputs
  double microseconds = 0;
};

struct ScannedTable {
  std::string kernel;
  std::vector<ScannedRow> rows;
};

struct ReferenceLookup {
  /// In the form of answerText.
  std::string answer() const;

  std::vector<ScannedTable> tables;  ///< the kernel list
  ScannedTensors query;
  bool isElementwise = false;
  size_t inputCount = 99;
  bool mayPad = true;
};

}  // namespace batchscope::test
