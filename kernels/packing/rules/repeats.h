#pragma once

// Finds text that says the same few tokens again and again. Devices agree exactly.

#include <vector>

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

/// A *repeat* is a run of at least `shortestRepeat` tokens of one sequence, in which a phrase of at
/// most `longestPhrase` tokens follows itself.
inline constexpr int64_t shortestRepeat = 128;
inline constexpr int64_t longestPhrase = 16;

/// Returns the first slot of each repeat, in rising order. It leaves out those that begin with one
/// of `exemptIds`, and in a batch with labels those that are not trained.
Buffer<const int64_t> listRepeats(Device& device, const CollatedSlots& batch,
                                  const std::vector<int64_t>& exemptIds);

}  // namespace batchscope::packing
