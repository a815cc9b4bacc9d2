#pragma once

#include <string_view>
#include <vector>

#include "engine/join/group.h"
#include "engine/join/seams.h"

namespace batchscope::join {

/// How the ranks of a group lie among all.
struct Layout {
  int64_t count = 1;   ///< This is the number of shards in a group.
  int64_t stride = 1;  ///< This is the distance between the ranks of two neighbouring shards.
  int64_t copies = 1;  ///< This is the number of neighbouring ranks that hold the same shard.
};

/// The members without offsets that make one group, if the ranks lie as a layout says.
class Block {
 public:
  Block(const MicroBatch& batch, const std::vector<size_t>& members, const Layout& layout);

  bool hasOneShape() const;

  /// Returns the cut that suits the members best. They must all have one shape.
  Fit fit() const;

  /// Returns whether several ranks are there, and all hold what may be one whole batch.
  bool holdsOneBatch() const;

  /// Returns whether members whose positions show no cut are shards all the same. Where every seam
  /// opens a text, they are batches of their own.
  bool mayBeCutUnseen() const;

  /// Returns the members as a group, in the order of their ranks or else of their seams.
  Group group();

 private:
  Lineup lineup() const;
  void moveRepeatsToTheirOriginals();
  bool reorder();
  Group faulty(Group::Fault fault, std::string_view how);

  const MicroBatch* batch_;
  int64_t copies_;
  Group group_;
};

}  // namespace batchscope::join
