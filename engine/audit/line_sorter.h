#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/formats/descriptor.h"

namespace batchscope::audit {

struct KeyedLine {
  std::string key;
  std::string text;
};

/// Puts any number of lines in the natural order of their keys, within a fixed memory: what does
/// not fit waits in a temporary file that has no name. Throws Error if there is no room for that.
class LineSorter {
 public:
  explicit LineSorter(int64_t mostBytes = int64_t{2} << 20) : mostBytes_(mostBytes) {}

  void add(KeyedLine line);

  int64_t added() const { return added_; }

  /// After the last add. Of the lines that share a key, it gives only the first that was added.
  std::optional<KeyedLine> next();

 private:
  /// Sorted lines in the file, and the first of them that has not been given out.
  struct Stretch {
    int64_t offset = 0;
    int64_t end = 0;
    std::string buffer;
    size_t place = 0;
    KeyedLine head;
  };

  static bool comesLater(const Stretch& a, const Stretch& b);

  void sortHeld();
  void spill();
  std::string takeBytes(Stretch& stretch, size_t count) const;
  bool advance(Stretch& stretch) const;
  void finishAdding();
  std::optional<KeyedLine> takeLeast();

  int64_t mostBytes_;
  int64_t added_ = 0;
  std::vector<KeyedLine> held_;
  int64_t heldBytes_ = 0;
  size_t given_ = 0;
  std::unique_ptr<formats::Descriptor> file_;
  std::vector<Stretch> stretches_;  ///< a heap, once adding has finished
  bool isAdding_ = true;
  std::optional<std::string> lastKey_;
};

}  // namespace batchscope::audit
