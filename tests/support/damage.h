#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <string>

namespace batchscope::test {

/// The file as a failed copy or a bad disk might leave it: cut, or with a few bytes changed,
/// dropped or repeated.
inline std::string damaged(std::string file, std::mt19937_64& random) {
  // Headers and directories lie at the ends, and most of what is between them is plain data.
  const auto place = [&] {
    const size_t near = random() % std::min<size_t>(file.size(), 300);
    const std::array places{near, file.size() - 1 - near, random() % file.size()};
    return places.at(random() % places.size());
  };
  const uint64_t kind = random() % 5;
  for (uint64_t count = 1 + random() % 3; count > 0 && !file.empty(); --count) {
    const size_t at = place();
    if (kind == 0) {
      return file.substr(0, at);
    }
    if (kind == 1) {
      file.erase(at, 1 + random() % 8);
    } else if (kind == 2) {
      file.insert(at, file.substr(at, 1 + random() % 8));
    } else {
      file[at] = kind == 3 ? static_cast<char>(random()) : '\xff';
    }
  }
  return file;
}

}  // namespace batchscope::test
