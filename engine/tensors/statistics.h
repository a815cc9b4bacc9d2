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
  double mean = 0;  ///< The mean, the deviation and the histogram are those of the finite values.
  double deviation = 0;
  std::array<int64_t, histogramBins> histogram{};
  std::string onlyValue;  ///< It is set if there is just one element.

  /// Returns a text such as "3 NaN, -1.2 to 3.4, mean 0.1, std 1.02".
  std::string text() const;

  void write(JsonWriter& json) const;
};

Statistics statisticsOf(const Context& context, const Tensor& tensor);

}  // namespace batchscope::tensors
