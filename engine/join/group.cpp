#include "engine/join/group.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope::join {

std::vector<size_t> Group::members() const {
  std::vector<size_t> all;
  for (const std::vector<size_t>& some : holders) {
    all.insert(all.end(), some.begin(), some.end());
  }
  std::ranges::sort(all);
  return all;
}

void Group::judgeHolders(const MicroBatch& batch, int64_t copies) {
  std::vector<int64_t> missing;
  for (int64_t shard = 0; shard < count(); ++shard) {
    if (holders[shard].empty()) {
      missing.push_back(shard);
    }
  }
  if (missing.empty()) {
    return;
  }
  const std::vector<size_t> all = members();
  const auto fullest = std::ranges::max_element(holders, {}, &std::vector<size_t>::size);
  const std::string lack = fmt::format("{} of {}", numbered("shard", missing), count());
  if (std::ssize(*fullest) > copies) {
    fault = Fault::Twice;
    problem = fmt::format("{} {} hold shard {}, and nobody holds {}", batch.nameOf(*fullest),
                          fullest->size() == 2 ? "both" : "all", fullest - holders.begin(), lack);
    return;
  }
  fault = fullest->size() == all.size() && batch.absent.empty() ? Fault::Alone : Fault::Lacks;
  problem = fmt::format("the group of {} lacks {}", batch.nameOf(all), lack);
  if (!batch.absent.empty()) {
    problem += fmt::format("; there is no readable dump of {}", numbered("rank", batch.absent));
  }
}

int64_t strideAmong(const MicroBatch& batch, const std::vector<size_t>& chosen) {
  if (batch.tp) {
    return *batch.tp;
  }
  // Copies come in runs of neighbouring ranks, and each run starts at a multiple of its length. So
  // the stride is the greatest common divisor of the ranks at which the content changes.
  int64_t stride = 0;
  bool hasCopies = false;
  for (size_t index = 1; index < chosen.size(); ++index) {
    const Member& member = batch.members[chosen[index]];
    if (member.holdsSameAs(batch.members[chosen[index - 1]])) {
      hasCopies = true;
    } else {
      stride = std::gcd(stride, member.rank.value_or(1));
    }
  }
  return hasCopies ? std::max<int64_t>(stride, 1) : 1;
}

std::vector<const Group*> groupOfEach(const MicroBatch& batch, const std::vector<Group>& groups) {
  std::vector<const Group*> groupOf(batch.members.size());
  for (const Group& group : groups) {
    for (const size_t member : group.members()) {
      groupOf[member] = &group;
    }
  }
  return groupOf;
}

std::vector<Group> findGroups(const MicroBatch& batch) {
  const auto withBare = [&batch](std::vector<Group> described) {
    std::ranges::move(groupBare(batch, described), std::back_inserter(described));
    return described;
  };
  std::vector<Group> described = groupDescribed(batch);
  std::vector<Group> groups = withBare(described);
  // The positions of one part of a row may by chance look like a zigzag in each sequence.
  const auto isInDoubt = [&batch](const Group& group) {
    return group.fault != Group::Fault::None &&
           !batch.members[group.members().front()].signs.hasOffsets;
  };
  const auto ungrouped = [&batch](const std::vector<Group>& some) {
    return std::ranges::count(groupOfEach(batch, some), nullptr);
  };
  if (std::erase_if(described, isInDoubt) > 0) {
    if (std::vector<Group> others = withBare(described);
        std::ranges::none_of(others, isInDoubt) && ungrouped(others) <= ungrouped(groups)) {
      groups = std::move(others);
    }
  }
  // Beside a group that is complete, a lone shard shows that its partners were meant to write too.
  if (batch.hasRanks() && std::ranges::count(groups, Group::Fault::None, &Group::fault) > 0) {
    for (Group& group : groups) {
      group.fault = group.fault == Group::Fault::Alone ? Group::Fault::Lacks : group.fault;
    }
  }
  return groups;
}

}  // namespace batchscope::join
