#include "engine/intake/answer_sets.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "kernels/common/rows.h"

namespace batchscope::intake {
namespace {

/// A shorter prompt, such as a lone BOS, is shared by chance.
constexpr int64_t shortestPrompt = 4;

std::vector<AnswerSet> setsOfTwo(Device& device, const SequenceTexts& texts,
                                 const Buffer<const int64_t>& firsts,
                                 const Buffer<const int64_t>& seconds) {
  const PairLikeness likeness = compareSequences(device, texts, firsts, seconds);
  const Fetch<int64_t> ones(device, firsts);
  const Fetch<int64_t> others(device, seconds);
  const Fetch<int64_t> lengths(device, texts.sequences.lengths);
  const Fetch<int64_t> shared(device, likeness.sharedTokens);
  const Fetch<int64_t> prompts(device, likeness.promptTokens);
  const Fetch<int64_t> partings(device, likeness.partingSlots);
  std::vector<AnswerSet> pairs;
  pairs.reserve(firsts.size());
  for (int64_t pair = 0; pair < firsts.size(); ++pair) {
    pairs.push_back(
        {.sequences = {ones[pair], others[pair]},
         .sharedTokens = shared[pair],
         .isIdentical =
             shared[pair] == lengths[ones[pair]] && shared[pair] == lengths[others[pair]],
         .promptsPartAt = prompts[pair] < 0 ? std::optional(partings[pair]) : std::nullopt,
         .promptTokens = std::max<int64_t>(prompts[pair], 0)});
  }
  return pairs;
}

bool sharesPrompt(const AnswerSet& pair) {
  return pair.promptTokens >= shortestPrompt;
}

}  // namespace

std::vector<AnswerSet> findPairs(Device& device, const SequenceTexts& texts) {
  const int64_t half = texts.sequences.count() / 2;
  if (half == 0 || texts.sequences.count() % 2 != 0) {
    return {};
  }
  return setsOfTwo(device, texts, countingUp(device, half), countingUp(device, half, half));
}

bool showPreferences(Device& device, const SequenceTexts& texts,
                     const std::vector<AnswerSet>& pairs) {
  const int64_t count = std::ssize(pairs);
  if (count == 0 || 4 * std::ranges::count_if(pairs, sharesPrompt) < 3 * count) {
    return false;
  }
  // Where a few prompts come again and again, most rows match their partners by chance.
  if (!std::ranges::all_of(pairs, sharesPrompt) &&
      std::ranges::any_of(findGroups(device, texts, TextPart::Prompt),
                          [](const AnswerSet& group) { return group.sequences.size() > 2; })) {
    return false;
  }
  // If the chosen answers share a prompt too, the batch is one group, or one sample many times.
  return count == 1 || !std::ranges::all_of(setsOfTwo(device, texts, countingUp(device, count - 1),
                                                      countingUp(device, count - 1, 1)),
                                            sharesPrompt);
}

GroupSearch::GroupSearch(Device& device, const SequenceTexts& texts, TextPart part) : part_(part) {
  const Sorted sorted = sortedBy(device, fingerprintSequences(device, texts, part));
  fingerprints_ = {device, sorted.keys};
  sequences_ = {device, sorted.indices};
}

std::vector<AnswerSet> GroupSearch::finish(Device& device, const SequenceTexts& texts) const {
  const HostArray<int64_t>& keys = fingerprints_.get();
  const HostArray<int64_t>& order = sequences_.get();
  std::vector<int64_t> leaders;
  std::vector<int64_t> members;
  for (int64_t place = 1, leader = 0; place < keys.size(); ++place) {
    if (keys[place] != keys[leader]) {
      leader = place;
    } else {
      leaders.push_back(order[leader]);
      members.push_back(order[place]);
    }
  }
  if (members.empty()) {
    return {};
  }

  const std::vector<AnswerSet> pairs =
      setsOfTwo(device, texts, upload(device, leaders), upload(device, members));
  // Two members that differ from their leader may still be like each other.
  const auto shareLeader = [](const AnswerSet& one, const AnswerSet& other) {
    return one.sequences.front() == other.sequences.front();
  };
  if (auto unlike = pairs | std::views::filter(std::not_fn(&AnswerSet::isIdentical));
      part_ == TextPart::Whole && std::ranges::adjacent_find(unlike, shareLeader) != unlike.end()) {
    return findGroups(device, texts, TextPart::EveryToken);
  }

  std::map<int64_t, AnswerSet> groupOfLeader;
  for (const AnswerSet& pair : pairs) {
    if (part_ == TextPart::Prompt ? pair.promptTokens == 0 : !pair.isIdentical) {
      continue;
    }
    const auto [entry, isNew] = groupOfLeader.try_emplace(pair.sequences.front(), pair);
    if (AnswerSet& group = entry->second; !isNew) {
      group.sequences.push_back(pair.sequences.back());
      group.sharedTokens = std::min(group.sharedTokens, pair.sharedTokens);
      group.isIdentical = group.isIdentical && pair.isIdentical;
    }
  }
  std::vector<AnswerSet> groups;
  groups.reserve(groupOfLeader.size());
  for (auto& [leader, group] : groupOfLeader) {
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace batchscope::intake
