#pragma once

#include <string>

#include "engine/core/context.h"
#include "engine/tensors/parts.h"
#include "kernels/tensors/statistics.h"

namespace batchscope {
class JsonWriter;
}

namespace batchscope::tensors {

struct Statistics {
  DType dtype = DType::Float64;
  int64_t count = 0;
  Moments moments;
  double mean = 0;  ///< of the finite values, as are the deviation and the histogram
  double deviation = 0;
  std::array<int64_t, histogramBins> histogram{};
  std::string onlyValue;  ///< if there is just one element

  /// "-1.2 to 3.4, mean 0.1, std 1.02, 3 NaN"
  std::string text() const;

  void write(JsonWriter& json) const;
};

Statistics statisticsOf(const Context& context, const Tensor& tensor);

}  // namespace batchscope::tensors
