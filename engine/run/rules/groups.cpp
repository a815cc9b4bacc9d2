// These rules are about ranks that must each hold a shard of one batch, or all hold the same batch.

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/run/rules/across_ranks.h"

namespace batchscope::run {

constexpr Rule rules::shardMissing{
    .id = "run.shard-missing",
    .severity = Severity::Error,
    .when =
        "A context-parallel group holds a shard twice. Only a warning if the file of a shard is "
        "not there.",
    .why =
        "A part of each sequence that no rank holds is never trained. Without all shards, the "
        "whole batch cannot be judged either.",
    .advice =
        "See that each rank cuts by its own context-parallel rank, and that every rank writes "
        "its dump.",
};

constexpr Rule rules::ranksDisagree{
    .id = "run.ranks-disagree",
    .severity = Severity::Error,
    .when =
        "Ranks that must share a batch, or its offsets, do not. Only a warning if the size of "
        "their group is from the dump.",
    .why =
        "The ranks of a tensor, context or pipeline group compute one forward pass. With "
        "different data they mix unrelated samples, or hang.",
    .advice =
        "Seed and shard the loader by the data-parallel rank, and not by the global one. If the "
        "files are named by that rank already, call it dp, as in step_1_dp_0.pt.",
};

namespace {

using join::Group;
using join::Member;
using Members = std::vector<size_t>;

/// Returns what two batches both have and differ in, or an empty text.
std::string_view differenceBetween(const join::Digests& one, const join::Digests& other) {
  for (const auto& [own, theirs, name] : {std::tuple{one.ids, other.ids, "token ids"},
                                          {one.labels, other.labels, "labels"},
                                          {one.lossMask, other.lossMask, "loss masks"},
                                          {one.positions, other.positions, "position ids"}}) {
    if (own && theirs && own != theirs) {
      return name;
    }
  }
  return {};
}

/// Returns what the first batches of two members both have and differ in, or an empty text.
std::string differenceInFirstBatch(const Member& one, const Member& other) {
  const auto differ = [](std::optional<uint64_t> own, std::optional<uint64_t> theirs) {
    return own && theirs && own != theirs;
  };
  if (!differ(one.digests.ids, other.digests.ids) &&
      differ(one.signs.boundaries, other.signs.boundaries)) {
    return "offsets";
  }
  return std::string(differenceBetween(one.digests, other.digests));
}

/// Also compares the later batches that both members have.
std::string differenceInAnyBatch(const Member& one, const Member& other) {
  if (std::string what = differenceInFirstBatch(one, other); !what.empty()) {
    return what;
  }
  for (const auto& [name, own] : one.laterDigests) {
    const auto theirs = other.laterDigests.find(name);
    const std::string_view what =
        theirs != other.laterDigests.end() ? differenceBetween(own, theirs->second) : "";
    if (!what.empty()) {
      return fmt::format("{} in batch {}", what, name);
    }
  }
  return {};
}

class Agreement {
 public:
  explicit Agreement(const CheckedRanks& ranks)
      : batch_(ranks.batch),
        groupOf_(groupOfEach(ranks.batch, ranks.groups)),
        all_(batch_.members.size()) {
    std::iota(all_.begin(), all_.end(), 0);
  }

  std::vector<FindingOnRanks> find() {
    const int64_t tp = batch_.tp.value_or(1);
    for (const Members& block : batch_.inBlocks(all_, tp)) {
      requireSame(block, options::tp, "tensor", differenceInAnyBatch);
    }
    const int64_t size = tp * batch_.cp.value_or(1);
    for (const Members& block :
         found_.empty() && size > tp ? batch_.inBlocks(all_, size) : std::vector<Members>()) {
      if (std::ranges::all_of(
              block, [&](size_t member) { return isWhole(member, std::ssize(block) == size); })) {
        // Only the first batch is known to be whole. A later one may be the rank's shard of it.
        requireSame(block, options::cp, "context", differenceInFirstBatch);
      }
    }
    if (found_.empty() && batch_.pp > 1) {
      compareStages();
    }
    return std::move(found_);
  }

 private:
  /// Returns whether a member holds a whole batch, and not a shard. Without positions, that can be
  /// told only if all ranks of its group are there.
  bool isWhole(size_t member, bool isComplete) const {
    using Kind = join::Signs::Kind;
    const join::Signs& signs = batch_.members[member].signs;
    return groupOf_[member] == nullptr && signs.kind != Kind::Foreign && !signs.isSurelyCut &&
           (signs.kind != Kind::Bare || signs.mayBeFirstSlice() || isComplete);
  }

  bool isFromDump(const Option& size) const {
    return batch_.members.front().signs.sizes.isFrom(size, Source::Dump);
  }

  void add(const Members& members, const Option& size, std::string message) {
    Finding finding(rules::ranksDisagree, {}, std::move(message));
    finding.severity = isFromDump(size) ? Severity::Warning : Severity::Error;
    finding.field = size.name;
    found_.push_back({std::move(finding), members});
  }

  void requireSame(const Members& block, const Option& size, std::string_view kind,
                   std::string (*differenceOf)(const Member&, const Member&)) {
    for (const size_t member : block) {
      const std::string what = differenceOf(batch_.members[block.front()], batch_.members[member]);
      if (!what.empty()) {
        add(block, size,
            fmt::format("{} are in one {}-parallel group, but have different {}",
                        batch_.nameOf({block.front(), member}), kind, what));
        return;
      }
    }
  }

  /// Trainers lay their stages out differently, so the holders of each batch are only counted.
  void compareStages() {
    const bool byIds = std::ranges::all_of(
        batch_.members, [](const Member& member) { return member.digests.ids.has_value(); });
    std::map<std::optional<uint64_t>, Members> holders;
    for (const size_t member : all_) {
      const Member& each = batch_.members[member];
      holders[byIds ? each.digests.ids : each.signs.boundaries].push_back(member);
    }
    const int64_t pp = batch_.pp.value_or(1);
    const int64_t needed = batch_.tp.value_or(1) * pp;
    if (holders.contains(std::nullopt) || std::ssize(all_) != batch_.world ||
        batch_.world % needed != 0) {
      return;
    }
    Members lonely;
    for (const auto& [digest, members] : holders) {
      if (std::ssize(members) < needed) {
        lonely.insert(lonely.end(), members.begin(), members.end());
      }
    }
    // If the size comes only from the dump, one stage alone may be writing dumps. Then every rank
    // is lonely, and that is no fault.
    if (!lonely.empty() && (lonely.size() < all_.size() || !isFromDump(options::pp))) {
      add(lonely, options::pp,
          fmt::format("the {} of {} are not on all {} stages of the pipeline",
                      byIds ? "token ids" : "offsets", batch_.nameOf(lonely), pp));
    }
  }

  const join::MicroBatch& batch_;
  std::vector<const Group*> groupOf_;
  Members all_;
  std::vector<FindingOnRanks> found_;
};

}  // namespace

std::vector<FindingOnRanks> findBrokenGroups(const CheckedRanks& ranks) {
  using Fault = Group::Fault;
  std::vector<FindingOnRanks> found;
  for (const Group& group : ranks.groups) {
    if (!group.isBroken()) {
      continue;
    }
    Finding finding(group.fault == Fault::Disagree ? rules::ranksDisagree : rules::shardMissing, {},
                    group.problem);
    finding.severity = group.fault == Fault::Lacks ? Severity::Warning : Severity::Error;
    found.push_back({std::move(finding), group.members()});
  }
  return found;
}

std::vector<FindingOnRanks> findDisagreements(const CheckedRanks& ranks) {
  return Agreement(ranks).find();
}

}  // namespace batchscope::run
