#pragma once

#include <cstdint>

#include "engine/core/error.h"

namespace batchscope::formats {

/// Bounds the work of a pickle by its size. Its references let it hand one large value to a million
/// calls, each of which would copy or parse it again.
class ReuseLimit {
 public:
  /// This is enough for any pickle that uses each of its values once.
  static constexpr int64_t bytesPerPickleByte = 64;

  void allowFor(int64_t pickleBytes) { limit_ += bytesPerPickleByte * pickleBytes; }

  void count(int64_t bytes) {
    counted_ += bytes;
    if (counted_ > limit_) {
      failPastLimit(
          "has a pickle whose references multiply: they stand for more than {} bytes. Save plain "
          "tensors with torch.save.",
          limit_);
    }
  }

 private:
  int64_t limit_ = int64_t{64} << 20;
  int64_t counted_ = 0;
};

}  // namespace batchscope::formats
