#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/core/error.h"
#include "engine/intake/batch.h"
#include "engine/positions/positions.h"

namespace batchscope::positions {

/// A batch whose position ids cannot be computed. It is a finding in `check`, and bad input
/// elsewhere.
class Unsupported : public Error {
 public:
  enum class Cause : uint8_t {
    Tensor,  ///< A tensor has no usable form.
    Model,   ///< The model cannot be guessed, and the user can name it.
    Scheme,  ///< The tokens are numbered in a way that we do not know, and nothing need be wrong.
  };

  Unsupported(Cause why, const std::string& message) : Error(message), cause_(why) {}

  Cause why() const { return cause_; }

 private:
  Cause cause_;
};

template <class... Args>
[[noreturn]] void failUnsupported(fmt::format_string<Args...> format, Args&&... args) {
  throw Unsupported(Unsupported::Cause::Tensor, fmt::format(format, std::forward<Args>(args)...));
}

struct GridList {
  std::string origin;  ///< It is empty if there is no such tensor.
  std::vector<Grid> grids;

  int64_t count() const { return std::ssize(grids); }
};

struct Grids {
  GridList images;
  GridList videos;
  std::string secondsOrigin;  ///< It is empty if the batch has no seconds.
  std::vector<float> seconds;

  int64_t count() const { return images.count() + videos.count(); }

  /// Returns whether the batch has no tensor of grids at all, not even an empty one.
  bool areAbsent() const { return images.origin.empty() && videos.origin.empty(); }

  /// Returns an entry of the seconds, or 1 if there is no such entry.
  float secondsOf(int64_t index) const { return index < std::ssize(seconds) ? seconds[index] : 1; }

  bool anyVideoHasSteps() const;
};

/// Throws Unsupported for a tensor that holds no grids.
Grids readGrids(const Context& context, const intake::Batch& batch);

/// Returns a text such as "1×8×12".
std::string gridText(const Grid& grid);

}  // namespace batchscope::positions
