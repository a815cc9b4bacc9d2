#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/core/origin.h"
#include "engine/formats/descriptor.h"

namespace batchscope::audit {

/// Puts the lines of a report in the natural order of their files. The lines wait on the disk, in a
/// file without a name, and only the names stay in memory. Its Errors name the report.
class SortedLines {
 public:
  /// The lines wait in the folder of that report.
  explicit SortedLines(std::string report);

  void add(std::string file, std::string_view line);

  /// Returns the length of the folder that all the files share.
  size_t folderLength() const { return folder_.length(); }

  /// Returns how many different files the lines are about.
  int64_t fileCount();

  /// Hands `take` the lines in order, with the share of them that is done. Of those about one file,
  /// it gets only the first that was added.
  void visit(const std::function<void(std::string_view line, double share)>& take);

 private:
  struct Place {
    std::string file;
    int64_t offset = 0;
    int64_t length = 0;
  };

  void flush();
  [[noreturn]] void failOnDisk() const;

  std::string report_;
  formats::Descriptor spool_;
  std::string unwritten_;
  int64_t size_ = 0;
  std::vector<Place> places_;
  bool isSorted_ = true;
  SharedFolder folder_;
};

}  // namespace batchscope::audit
