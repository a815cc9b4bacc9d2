// Strips that sum up many items in a fixed number of columns.
#pragma once

#include <functional>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/page/html.h"

namespace batchscope::page {

/// The part of a column, in shares of its height from the top, that has the colour of a style's
/// class.
struct Patch {
  std::string_view paint;
  double top = 0;
  double bottom = 1;
};

/// Lanes over the same items, one below the other.
class Lanes {
 public:
  explicit Lanes(int64_t items) : items_(items) {}

  /// `patchesOf` is asked for the items of each column.
  void add(std::string_view name, const std::function<std::vector<Patch>(IndexRange)>& patchesOf,
           bool isTall = false);

  /// Adds a mark over an item, which leads to an anchor unless that is empty.
  void addPin(int64_t item, std::string_view tone, std::string_view title, std::string_view anchor);

  /// `legend` has each paint with its meaning. Those that no lane has used are left out.
  Html finish(std::string_view firstLabel, std::string_view lastLabel,
              const std::vector<std::pair<std::string_view, std::string_view>>& legend) const;

 private:
  int64_t items_;
  Html pins_;
  Html lanes_;
  std::vector<std::string_view> usedPaints_;
};

}  // namespace batchscope::page
