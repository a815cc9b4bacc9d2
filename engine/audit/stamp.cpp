#include "engine/audit/stamp.h"

#include <algorithm>
#include <chrono>
#include <tuple>

#include <fmt/core.h>

namespace batchscope::audit {

std::string Stamp::text() const {
  using namespace std::chrono;
  return *this == Stamp()
             ? ""
             : fmt::format("{}:{}", bytes,
                           nanoseconds(file_clock::to_sys(written).time_since_epoch()).count());
}

Stamp stampOf(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  Stamp stamp;
  const auto add = [&stamp](const fs::path& file) {
    std::error_code error;
    const uintmax_t bytes = fs::file_size(file, error);
    if (!error) {
      stamp.bytes += bytes;
      stamp.written = std::max(stamp.written, fs::last_write_time(file, error));
    }
    return error;
  };
  if (add(path) == std::errc::is_a_directory) {
    std::error_code error;
    for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (entry->path().extension() == ".npy") {
        std::ignore = add(entry->path());
      }
    }
  }
  return stamp;
}

}  // namespace batchscope::audit
