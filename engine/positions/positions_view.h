#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/positions/check.h"
#include "kernels/common/pyramid.h"

namespace batchscope::positions {

/// What stands for the dumped ids where a variant could be named, and for nothing to compare with.
inline constexpr std::string_view dumpName = "dump";
inline constexpr std::string_view nothingName = "nothing";

/// Which ids to show, and which to hold them against. An empty name, or one that the batch does not
/// offer, takes the most telling.
struct ViewChoice {
  std::string shown;
  std::string against;
};

/// One set of ids for all tokens.
struct Numbered {
  std::string name;
  HostArray<Position> positions;
  std::array<Pyramid<FloatExtent>, 3> axes;  ///< t, h and w
};

/// All that views need to draw a batch's position ids at any zoom.
struct PositionsView {
  Prompt prompt;
  PositionsSummary summary;
  std::vector<std::string> offered;  ///< the names that can be chosen
  Numbered shown;
  Numbered against;              ///< without positions if it is nothing
  HostArray<int64_t> differing;  ///< tokens

  // Of every area.
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;

  bool compares() const { return against.name != nothingName; }

  bool differsAt(int64_t token) const { return std::ranges::binary_search(differing, token); }
};

/// Throws Error if the batch is not supported.
PositionsView viewOfPositions(const Context& context, const CheckedPositions& checked,
                              const ViewChoice& choice);

/// "image 1×8×12", "video 4×4×4, frame 2", or "text".
std::string captionOf(const Segment& segment);

}  // namespace batchscope::positions
