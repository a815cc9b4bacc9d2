#include "engine/join/ranks.h"

#include <algorithm>
#include <ranges>

#include "engine/core/options.h"
#include "engine/core/text.h"

namespace batchscope::join {
namespace {

/// Returns the size on which all members that state one agree, or nothing. With hybrid context
/// parallelism the sizes differ from rank to rank.
std::optional<int64_t> sharedSize(const std::vector<Member>& members, const Option& option) {
  std::set<int64_t> sizes;
  for (const Member& member : members) {
    if (member.signs.sizes.has(option)) {
      sizes.insert(member.signs.sizes.integer(option));
    }
  }
  return sizes.size() == 1 ? std::optional(*sizes.begin()) : std::nullopt;
}

}  // namespace

void RunRanks::add(const RankName& rank) {
  if (!rank.isKnown() || !names_.insert(rank).second || rank.global) {
    return;
  }
  for (size_t axis = 0; axis < sizes_.size(); ++axis) {
    sizes_.at(axis) = std::max(sizes_.at(axis), rank.along.at(axis).value_or(0) + 1);
  }
}

std::optional<int64_t> RunRanks::numberOf(const RankName& rank) const {
  if (rank.global || !rank.isKnown()) {
    return rank.global;
  }
  int64_t number = 0;
  for (size_t axis = sizes_.size(); axis-- > 0;) {
    number = number * sizes_.at(axis) + rank.along.at(axis).value_or(0);
  }
  return number;
}

std::vector<int64_t> RunRanks::numbers() const {
  std::set<int64_t> all;
  for (const RankName& rank : names_) {
    all.insert(numberOf(rank).value_or(0));
  }
  return {all.begin(), all.end()};
}

std::optional<int64_t> RunRanks::sizeAlong(RankName::Axis axis) const {
  return sizes_.at(axis) > 0 ? std::optional(sizes_.at(axis)) : std::nullopt;
}

MicroBatch::MicroBatch(std::vector<Member> files, const RunRanks& ranks)
    : members(std::move(files)), namesAxes(ranks.sizeAlong(RankName::Context) > 1) {
  std::ranges::stable_sort(members, {}, &Member::rank);
  const auto sizeOf = [&](RankName::Axis axis, const Option& option) {
    const std::optional<int64_t> named = ranks.sizeAlong(axis);
    return named ? named : sharedSize(members, option);
  };
  tp = sizeOf(RankName::Tensor, options::tp);
  cp = sizeOf(RankName::Context, options::cp);
  pp = sizeOf(RankName::Pipeline, options::pp);
  for (const int64_t rank : hasRanks() ? ranks.numbers() : std::vector<int64_t>()) {
    world = rank + 1;
    if (!std::ranges::binary_search(members, std::optional(rank), {}, &Member::rank)) {
      absent.push_back(rank);
    }
  }
}

std::string MicroBatch::nameOf(const std::vector<size_t>& chosen) const {
  std::set<int64_t> ranks;
  std::vector<std::string> files;
  for (const size_t member : chosen) {
    ranks.insert(members[member].rank.value_or(0));
    files.push_back(members[member].file);
  }
  return hasRanks() && !isOneGroup ? numbered("rank", {ranks.begin(), ranks.end()})
                                   : listed(files, 4);
}

std::vector<std::vector<size_t>> MicroBatch::inBlocks(const std::vector<size_t>& chosen,
                                                      int64_t size) const {
  const auto blockOf = [&](size_t member) { return members[member].rank.value_or(0) / size; };
  std::vector<std::vector<size_t>> blocks;
  for (const size_t member : chosen) {
    if (blocks.empty() || blockOf(blocks.back().back()) != blockOf(member)) {
      blocks.emplace_back();
    }
    blocks.back().push_back(member);
  }
  return blocks;
}

}  // namespace batchscope::join
