#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/bev/point_list.h"
#include "engine/bev/summary.h"

namespace batchscope::bev {

enum class Output : uint8_t { Summary, Tensors };

/// What the `bev` command gives.
struct Computed {
  PoolingSummary summary;
  std::vector<Finding> findings;  ///< These come only from the blocking rules.
  std::optional<double> largestHalfError;
  std::optional<int64_t> cell;  ///< It is the cell that --cell names.
  std::vector<Contributor> contributors;
  std::vector<NamedTensor> tensors;

  bool isSound() const { return findings.empty(); }

  std::string toJson() const;
};

Computed computePooling(const Context& context, const intake::Batch& batch, Output output);

}  // namespace batchscope::bev
