#pragma once

// Finds the sequences of a batch that answer the same prompt.

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/intake/sequence_pairs.h"

namespace batchscope::intake {

/// The answers to one prompt: the chosen and the rejected one of a pair, or a rollout's group.
struct AnswerSet {
  std::vector<int64_t> sequences;
  int64_t sharedTokens = 0;  ///< All the sequences open with the same tokens for this long.
  bool isIdentical = false;
  /// It is set for a pair whose prompts differ, to the slot where the second one departs.
  std::optional<int64_t> promptsPartAt;
  int64_t promptTokens = 0;
};

/// Pairs each sequence of the first half with its counterpart in the second. It returns nothing for
/// an odd number of sequences.
std::vector<AnswerSet> findPairs(Device& device, const SequenceTexts& texts);

/// Returns whether those pairs show by themselves that a batch is one of preferences.
bool showPreferences(Device& device, const SequenceTexts& texts,
                     const std::vector<AnswerSet>& pairs);

/// Groups the sequences whose given TextPart is the same. The groups are ordered by their first
/// sequences. A sequence that is like no other is left out.
class GroupSearch {
 public:
  GroupSearch() = default;

  /// It does not wait for the device.
  GroupSearch(Device& device, const SequenceTexts& texts, TextPart part);

  std::vector<AnswerSet> finish(Device& device, const SequenceTexts& texts) const;

 private:
  TextPart part_ = TextPart::Whole;
  Fetch<int64_t> fingerprints_;  ///< They are in rising order.
  Fetch<int64_t> sequences_;
};

inline std::vector<AnswerSet> findGroups(Device& device, const SequenceTexts& texts,
                                         TextPart part) {
  return GroupSearch(device, texts, part).finish(device, texts);
}

}  // namespace batchscope::intake
