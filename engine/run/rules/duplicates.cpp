#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/run/rules/across_ranks.h"

namespace batchscope::run {

constexpr Rule rules::ranksDuplicate{
    .id = "run.ranks-duplicate",
    .when =
        "More ranks hold the same samples than the parallel sizes explain. Where no size is known, "
        "all ranks do.",
    .why =
        "Data-parallel ranks then compute the same gradient, so the batch is smaller than it "
        "looks and most of the GPUs add nothing.",
    .advice =
        "Give the loader a DistributedSampler, or shard the dataset by the data-parallel rank. If "
        "these ranks split the model, give --tp, --cp and --pp.",
};

namespace {

/// Returns how many ranks may rightly hold the batch of a group: all its shards, and their copies
/// where those are neighbours, as tensor-parallel ranks are.
int64_t ranksOfGroup(const join::MicroBatch& batch, const join::Group& group) {
  const int64_t shown = group.fault == join::Group::Fault::None ? group.count() : 1;
  return shown * strideAmong(batch, group.members());
}

std::string sizesText(const join::MicroBatch& batch, const join::Group* group) {
  std::vector<std::string> sizes;
  for (const auto& [name, size] : {std::pair{"tp", batch.tp},
                                   {"cp", group != nullptr ? group->count() : batch.cp},
                                   {"pp", batch.pp}}) {
    if (size) {
      sizes.push_back(fmt::format("{} {}", name, *size));
    }
  }
  return listed(sizes);
}

}  // namespace

std::vector<FindingOnRanks> findDuplicates(const CheckedRanks& ranks) {
  const join::MicroBatch& batch = ranks.batch;
  const std::vector<const join::Group*> groupOf = groupOfEach(batch, ranks.groups);
  std::map<uint64_t, std::vector<size_t>> holders;
  for (size_t member = 0; member < batch.members.size(); ++member) {
    const bool isReported = groupOf[member] != nullptr && groupOf[member]->isBroken();
    if (const std::optional<uint64_t> digest = ranks.samples[member]; digest && !isReported) {
      holders[*digest].push_back(member);
    }
  }

  const bool knowsSizes = batch.tp || batch.cp || batch.pp;
  std::vector<FindingOnRanks> found;
  for (auto& [digest, members] : holders) {
    const join::Group* group = groupOf[members.front()];
    // The first factor is limited to the number of members, so that the product cannot overflow.
    const int64_t count = std::ssize(members);
    const int64_t explained =
        std::min(count, group != nullptr ? ranksOfGroup(batch, *group)
                                         : batch.tp.value_or(1) * batch.cp.value_or(1)) *
        batch.pp.value_or(1);
    const bool areAll = members.size() == batch.members.size() && batch.absent.empty();
    if (count <= explained || !(knowsSizes || areAll)) {
      continue;
    }
    Finding finding(rules::ranksDuplicate, {},
                    fmt::format("{} hold the same samples, and {}", batch.nameOf(members),
                                knowsSizes ? fmt::format("with {} only {} should",
                                                         sizesText(batch, group), explained)
                                           : "no rank holds any others"));
    finding.count = count;
    found.push_back({std::move(finding), std::move(members)});
  }
  return found;
}

}  // namespace batchscope::run
