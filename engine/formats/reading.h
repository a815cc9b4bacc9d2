#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/core/options.h"
#include "engine/core/settings.h"
#include "engine/formats/input.h"
#include "engine/formats/reuse_limit.h"
#include "engine/formats/tree.h"

namespace batchscope::formats {

/// The state of reading one input, which all readers share.
struct Reading {
  Progress& progress;
  std::shared_ptr<ByteBudget> budget;
  int64_t maxNames = 0;
  Tree tree;
  std::vector<std::string> notes;
  int filesWithinFiles = 0;
  ReuseLimit reuse;

  std::vector<int64_t> lineOfItem;  ///< See Dump.
  std::string doubt;                ///< See Dump.

  /// Notes bytes at the end of a file that are no object of its format.
  void noteUnreadBytes(int64_t count) {
    if (count > 0 && filesWithinFiles == 0) {
      notes.push_back(std::to_string(count) + " bytes after the last object were not read.");
    }
  }

  /// Returns the root of a file that holds these objects. If it was saved to more than once, the
  /// root is a list of them.
  Value rootOf(List objects) {
    if (objects.size() == 1) {
      return objects.front();
    }
    notes.push_back("It was saved to " + std::to_string(objects.size()) +
                    " times, and is read as a list of what was saved.");
    return tree.add(std::move(objects));
  }
};

/// Starts a reading that obeys --max-bytes and --max-names.
inline Reading readingWith(const Settings& settings, Progress& progress) {
  return {progress, std::make_shared<ByteBudget>(settings.integer(options::maxBytes)),
          settings.integer(options::maxNames)};
}

/// Counts a file within a file against the nesting limit, while it lives.
class InnerFile {
 public:
  explicit InnerFile(Reading& reading) : reading_(reading) {
    if (reading.filesWithinFiles == maxNesting) {
      failTooDeep();
    }
    ++reading.filesWithinFiles;
  }

  InnerFile(const InnerFile&) = delete;
  InnerFile& operator=(const InnerFile&) = delete;

  ~InnerFile() { --reading_.filesWithinFiles; }

 private:
  Reading& reading_;
};

/// What a reader returns.
struct Parsed {
  std::string format;
  Value root;
};

}  // namespace batchscope::formats
