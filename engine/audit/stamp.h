#pragma once

#include <filesystem>
#include <string>

namespace batchscope::audit {

/// A file's size and time, which change when it is written. Files are polled, and not watched,
/// since what another node writes to a shared disk raises no event here.
struct Stamp {
  uintmax_t bytes = 0;
  std::filesystem::file_time_type written = std::filesystem::file_time_type::min();

  /// Returns the size and the nanoseconds since 1970, as in "2667:1798700000123456789". It is a
  /// text, so that no reader of JSON rounds it. It is empty if there is no file.
  std::string text() const;

  bool operator==(const Stamp&) const = default;
};

/// The stamp of a folder is that of its npy files together.
Stamp stampOf(const std::filesystem::path& path);

}  // namespace batchscope::audit
