// Shards that carry the boundaries of their whole batch belong together if those are the same, and
// their positions tell which shard each one is.

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "engine/join/group.h"

namespace batchscope::join {
namespace {

using Members = std::vector<size_t>;

/// The members that have the same shape and boundaries. Where all rows have one length, as in
/// pre-training, several groups are among them.
class Family {
 public:
  Family(const MicroBatch& batch, Members members, int64_t stride)
      : batch_(batch), members_(std::move(members)), stride_(stride) {}

  /// Returns no groups if nothing shows that the members are shards, or how they were cut.
  std::vector<Group> groups() const {
    const auto isSure = [this](size_t member) {
      const Signs& own = batch_.members[member].signs;
      return own.kind == Signs::Kind::Described && own.isSurelyCut;
    };
    const std::optional<size_t> way = bestWay();
    if (!way || std::ranges::none_of(members_, isSure)) {
      return {};
    }
    const std::optional<Group> all = placed(members_, *way);
    if (!all) {
      return {};
    }
    if (std::optional<std::vector<Group>> paired =
            batch_.namesAxes ? std::nullopt : pairedInOrder(*all)) {
      return std::move(*paired);
    }
    std::vector<Group> groups;
    for (const Members& block : batch_.inBlocks(members_, stride_ * all->count())) {
      groups.push_back(placed(block, *way).value_or(Group()));
    }
    return groups;
  }

 private:
  const Signs& signs() const { return batch_.members[members_.front()].signs; }

  const Vote& voteOf(size_t member, size_t way) const {
    return batch_.members[member].signs.votes.at(way);
  }

  /// Returns the index of the vote that suits all members best.
  std::optional<size_t> bestWay() const {
    std::optional<size_t> best;
    double bestShare = -1;
    for (size_t way = 0; way < signs().votes.size(); ++way) {
      double share = 0;
      for (const size_t member : members_) {
        share += voteOf(member, way).share / static_cast<double>(members_.size());
      }
      if (share > bestShare) {
        best = way;
        bestShare = share;
      }
    }
    // Padding may have any positions, so it is enough if a third of the positions fit.
    return !signs().hasPositions || 3 * bestShare > 1 ? best : std::nullopt;
  }

  /// Returns nothing if neither the positions nor the names tell where the members belong.
  std::optional<Group> placed(const Members& chosen, size_t way) const {
    const int64_t count = signs().spans.back() / (signs().rows * signs().width);
    Group group{.cut = signs().votes.at(way).cut, .holders = std::vector<Members>(count)};
    Members unplaced;
    for (const size_t member : chosen) {
      const Vote& vote = voteOf(member, way);
      const std::optional<int64_t> rank = batch_.members[member].rank;
      if (vote.shard && 4 * vote.share > 1) {
        group.holders[*vote.shard].push_back(member);
      } else if (rank) {
        group.holders[*rank / stride_ % group.count()].push_back(member);
      } else {
        unplaced.push_back(member);
      }
    }
    if (unplaced.size() == 1 && std::ranges::count(group.holders, Members()) == 1) {
      *std::ranges::find(group.holders, Members()) = std::exchange(unplaced, {});
    }
    return unplaced.empty() ? std::optional(group) : std::nullopt;
  }

  /// Forms groups by order: the first distinct holder of each shard goes into the first group, the
  /// second into the second, and so on. That is right however the ranks are laid out, but only if
  /// no file is missing, so otherwise it returns nothing.
  std::optional<std::vector<Group>> pairedInOrder(const Group& all) const {
    std::vector<Group> groups;
    for (int64_t shard = 0; shard < all.count(); ++shard) {
      for (const size_t member : all.holders[shard]) {
        auto group = std::ranges::find_if(groups, [&](const Group& each) {
          const Members& held = each.holders[shard];
          return held.empty() || batch_.members[held.front()].holdsSameAs(batch_.members[member]);
        });
        if (group == groups.end()) {
          group = groups.insert(group, {all.cut, std::vector<Members>(all.count())});
        }
        group->holders[shard].push_back(member);
      }
    }
    const auto isComplete = [](const Group& group) {
      return std::ranges::count(group.holders, Members()) == 0;
    };
    const bool holds = groups.size() == 1 || !batch_.hasRanks() ||
                       (batch_.absent.empty() && std::ranges::all_of(groups, isComplete));
    return holds ? std::optional(groups) : std::nullopt;
  }

  const MicroBatch& batch_;
  Members members_;
  int64_t stride_;
};

/// Where the names give the place of each rank in its group, it must hold the shard of that place.
void requireNamedOrder(const MicroBatch& batch, int64_t stride, Group& group) {
  for (int64_t shard = 0; shard < group.count() && group.fault == Group::Fault::None; ++shard) {
    const Member& member = batch.members[group.holders[shard].front()];
    if (const int64_t place = member.rank.value_or(0) / stride % group.count(); place != shard) {
      group.fault = Group::Fault::Disagree;
      group.problem =
          fmt::format("{} is rank {} of its group by its name, but has the positions of shard {}",
                      member.file, place, shard);
    }
  }
}

/// Merges the faulty groups that lie in the same block of ranks, and marks the result as
/// disagreeing. Those ranks should have been one group.
void mergeDisagreeing(const MicroBatch& batch, int64_t stride, std::vector<Group>& groups) {
  std::map<std::pair<int64_t, int64_t>, size_t> firstInBlock;
  for (size_t index = 0; index < groups.size() && batch.hasRanks(); ++index) {
    Group& group = groups[index];
    if (group.fault == Group::Fault::None) {
      continue;
    }
    const int64_t rank = batch.members[group.members().front()].rank.value_or(0);
    const auto [entry, isNew] =
        firstInBlock.try_emplace({group.count(), rank / (stride * group.count())}, index);
    if (isNew) {
      continue;
    }
    Group& first = groups[entry->second];
    if (first.fault != Group::Fault::Disagree) {
      first.fault = Group::Fault::Disagree;
      first.problem = fmt::format(
          "{} and {} hold shards of one context-parallel group, but their sequences have other "
          "boundaries",
          batch.nameOf(first.members()), batch.nameOf(group.members()));
    }
    for (int64_t shard = 0; shard < group.count(); ++shard) {
      std::ranges::copy(group.holders[shard], std::back_inserter(first.holders[shard]));
    }
    group.holders.clear();
  }
  std::erase_if(groups, [](const Group& group) { return group.holders.empty(); });
}

std::vector<Group> groupFamilies(const MicroBatch& batch, const std::vector<Members>& families,
                                 int64_t stride) {
  std::vector<Group> groups;
  for (const Members& family : families) {
    std::ranges::move(Family(batch, family, stride).groups(), std::back_inserter(groups));
  }
  for (Group& group : groups) {
    group.judgeHolders(batch, stride * batch.pp.value_or(1));
  }
  mergeDisagreeing(batch, stride, groups);
  for (Group& group : groups) {
    if (batch.namesAxes && batch.cp == group.count()) {
      requireNamedOrder(batch, stride, group);
    }
  }
  return groups;
}

}  // namespace

std::vector<Group> groupDescribed(const MicroBatch& batch) {
  Members described;
  std::vector<Members> families;
  std::map<std::tuple<int64_t, int64_t, std::optional<uint64_t>, size_t>, size_t> indexOfFamily;
  for (size_t member = 0; member < batch.members.size(); ++member) {
    if (const Signs& signs = batch.members[member].signs; !signs.votes.empty()) {
      const auto [entry, isNew] = indexOfFamily.try_emplace(
          {signs.rows, signs.width, signs.boundaries, signs.votes.size()}, families.size());
      families.resize(indexOfFamily.size());
      families[entry->second].push_back(member);
      described.push_back(member);
    }
  }
  const int64_t stride = strideAmong(batch, described);
  std::vector<Group> groups = groupFamilies(batch, families, stride);
  // Without --tp, neighbours that hold the same shard count as tensor-parallel copies only if that
  // makes some group complete.
  const bool areCopiesInDoubt =
      !batch.tp && stride > 1 && std::ranges::count(groups, Group::Fault::None, &Group::fault) == 0;
  return areCopiesInDoubt ? groupFamilies(batch, families, 1) : groups;
}

}  // namespace batchscope::join
