#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/positions/check.h"
#include "engine/report/report.h"
#include "kernels/common/pyramid.h"

namespace batchscope::positions {

/// Where a variant could be named, these names stand for the dumped ids and for having nothing to
/// compare with.
inline constexpr std::string_view dumpName = "dump";
inline constexpr std::string_view nothingName = "nothing";

/// A choice of the ids to show, and of those to hold them against. An empty name, or one that the
/// batch does not offer, takes the most telling ids.
struct ViewChoice {
  std::string shown;
  std::string against;
};

/// One set of ids for all tokens.
struct Numbered {
  std::string name;
  HostArray<Position> positions;
  std::array<Pyramid<FloatExtent>, 3> axes;  ///< The axes are t, h and w.
};

/// All that views need to draw a batch's position ids at any zoom.
struct PositionsView {
  Prompt prompt;
  PositionsSummary summary;
  std::vector<std::string> offered;  ///< These names can be chosen.
  Numbered shown;
  Numbered against;              ///< It has no positions if there is nothing to compare with.
  HostArray<int64_t> differing;  ///< The two sets of ids differ at these tokens.

  // The findings and the unchecked rules are those of every area.
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;

  bool compares() const { return against.name != nothingName; }

  bool differsAt(int64_t token) const { return std::ranges::binary_search(differing, token); }
};

/// Numbers the batch as its check has read it, and runs no rule. Throws Error if the batch is not
/// supported, or if the area refused it.
PositionsView viewOfPositions(const Context& context, const intake::Batch& batch,
                              const BatchReport& report, const ViewChoice& choice);

}  // namespace batchscope::positions
