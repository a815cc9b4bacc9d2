#pragma once

#include <memory>
#include <span>
#include <string>

#include "engine/trtllm/models.h"
#include "engine/trtllm/rules/inspection.h"

namespace batchscope::trtllm {

/// A prompts file: one row for each prompt, padded on the right.
struct Prompts {
  std::string path;
  int64_t width = 0;
  HostArray<int64_t> ids;
  HostArray<int64_t> lengths;  ///< Without a pad id, each length is the width.
  HostArray<uint8_t> marks;    ///< Each id has a TokenMark.
  int64_t longest = 0;
  int64_t total = 0;
  bool isUsable = false;  ///< It is set if the pad id is known and the rows are padded correctly.

  int64_t count() const { return lengths.size(); }

  std::span<const int64_t> tokensOf(int64_t prompt) const {
    return {ids.data() + prompt * width, static_cast<size_t>(lengths[prompt])};
  }
};

using SharedPrompts = std::shared_ptr<const Prompts>;

/// Reads a prompts file that exists, and runs its rules. Returns null unless it is a table of
/// integers.
SharedPrompts readPrompts(Inspection& inspection, const ModelFacts& facts);

}  // namespace batchscope::trtllm
