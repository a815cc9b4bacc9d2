#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace batchscope {

/// What the rules across files need to know of some batches, besides their figures.
struct Traits {
  /// It is a hash of the samples that does not depend on where they lie. Batches that train nothing
  /// have none, since trainers rightly repeat such dummies.
  std::optional<uint64_t> digest;
  std::optional<int64_t> attention;  ///< Causal attention relates so many pairs of tokens.
  std::string task;
  std::string policy;  ///< It is the choice of --trains that the chats show, or empty.

  /// Adds the traits of another batch. Of the texts, the first that is known stays.
  void add(const Traits& other) {
    if (other.digest) {
      digest = digest.value_or(0) + *other.digest;
    }
    if (other.attention) {
      attention = std::min(attention.value_or(0), INT64_MAX - *other.attention) + *other.attention;
    }
    task = task.empty() ? other.task : task;
    policy = policy.empty() ? other.policy : policy;
  }
};

}  // namespace batchscope
