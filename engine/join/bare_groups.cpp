// Shards without offsets belong together if their ranks lie as those of a group do, and their seams
// agree.

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/intake/shard.h"
#include "engine/join/block.h"

namespace batchscope::join {
namespace {

class BareMembers {
 public:
  BareMembers(const MicroBatch& batch, std::vector<size_t> members)
      : batch_(batch), members_(std::move(members)) {
    for (const size_t member : members_) {
      const Signs& signs = batch.members[member].signs;
      showCut_ = showCut_ || signs.isSurelyCut;
      showZigzag_ = showZigzag_ || signs.jumpsAtMiddle;
      shownCount_ = shownCount_ || signs.count == 1 || signs.kind != Signs::Kind::Bare
                        ? shownCount_
                        : signs.count;
    }
  }

  std::vector<Group> groups() const {
    const bool areCut = showCut_ || batch_.habit;
    const std::optional<Layout> layout =
        areCut ? bestLayout() : usualLayout(batch_.cp, batch_.tp.value_or(1));
    std::vector<Group> groups;
    for (Block& block : layout ? blocksOf(*layout) : std::vector<Block>()) {
      if (!block.holdsOneBatch() && (areCut || block.mayBeCutUnseen())) {
        groups.push_back(block.group());
      }
    }
    return groups;
  }

 private:
  static std::optional<Layout> usualLayout(std::optional<int64_t> count, int64_t copies) {
    // A larger size would only fill the memory with shards that nobody holds.
    constexpr int64_t mostShards = 4096;
    return count && *count > 1 && *count <= mostShards
               ? std::optional(Layout{*count, copies, copies})
               : std::nullopt;
  }

  std::vector<Block> blocksOf(const Layout& layout) const {
    std::map<std::pair<int64_t, int64_t>, std::vector<size_t>> shared;
    for (const size_t member : members_) {
      const int64_t rank = batch_.members[member].rank.value_or(0);
      shared[{rank / (layout.stride * layout.count), rank % layout.stride / layout.copies}]
          .push_back(member);
    }
    std::vector<Block> blocks;
    blocks.reserve(shared.size());
    for (const auto& [key, members] : shared) {
      blocks.emplace_back(batch_, members, layout);
    }
    return blocks;
  }

  /// Returns how many seams speak for a layout, or nothing if any speaks against it.
  std::optional<int64_t> evidenceFor(const Layout& layout) const {
    int64_t evidence = layout.count == shownCount_ ? 1 : 0;
    for (const Block& block : blocksOf(layout)) {
      if (!block.hasOneShape()) {
        return std::nullopt;
      }
      // Rows that open in the middle of a text may go on from each other by chance.
      const Seams seams = block.fit().seams;
      if (seams.positionsClash > 0 || (!showZigzag_ && seams.labelsClash > seams.labelsFit)) {
        return std::nullopt;
      }
      evidence += seams.positionsFit;
    }
    return evidence;
  }

  /// Returns the layouts to try if the group size is unknown, or if the usual layout for that size
  /// does not fit.
  std::vector<Layout> otherLayouts(int64_t copies) const {
    // Where only the first rank of each tensor-parallel group writes, the ranks have gaps.
    int64_t gap = 0;
    for (const size_t member : members_) {
      gap = std::gcd(gap, batch_.members[member].rank.value_or(1));
    }
    std::vector<Layout> layouts;
    for (int64_t count = 2; count <= intake::mostGuessedShards; ++count) {
      for (const int64_t each : {copies, batch_.tp || gap == 0 ? copies : gap}) {
        const int64_t world = divideRoundingUp(batch_.world, each) * each;
        if (count == batch_.cp.value_or(count) &&
            (world % (each * count) == 0 || count == shownCount_)) {
          layouts.push_back({count, each, each});
          if (world % (each * count) == 0 && world > each * count && !batch_.namesAxes) {
            layouts.push_back({count, world / count, each});
          }
        }
      }
    }
    return layouts;
  }

  std::optional<Layout> bestLayout() const {
    const int64_t copies = strideAmong(batch_, members_);
    const std::optional<int64_t> known =
        batch_.cp || !batch_.habit ? batch_.cp : batch_.habit->count;
    std::optional<Layout> best = usualLayout(known ? known : shownCount_, copies);
    if (batch_.isOneGroup || (best && known && evidenceFor(*best))) {
      return best;
    }
    int64_t most = 0;
    for (const Layout& layout : otherLayouts(copies)) {
      if (const int64_t evidence = evidenceFor(layout).value_or(0); evidence > most) {
        best = layout;
        most = evidence;
      }
    }
    return best;
  }

  const MicroBatch& batch_;
  std::vector<size_t> members_;
  bool showCut_ = false;
  bool showZigzag_ = false;
  std::optional<int64_t> shownCount_;  ///< The positions of some member fit a zigzag of this size.
};

}  // namespace

std::vector<Group> groupBare(const MicroBatch& batch, const std::vector<Group>& described) {
  const std::vector<const Group*> groupOf = groupOfEach(batch, described);
  std::vector<size_t> bare;
  for (size_t member = 0; member < batch.members.size(); ++member) {
    const Signs::Kind kind = batch.members[member].signs.kind;
    if (kind == Signs::Kind::Foreign) {
      return {};
    }
    if (kind != Signs::Kind::Uncut && !batch.members[member].signs.hasOffsets &&
        groupOf[member] == nullptr) {
      bare.push_back(member);
    }
  }
  // Files without ranks are one group only if the user has named them as such.
  return batch.hasRanks() || batch.isOneGroup ? BareMembers(batch, std::move(bare)).groups()
                                              : std::vector<Group>();
}

}  // namespace batchscope::join
