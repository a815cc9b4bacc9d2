#pragma once

#include <string>
#include <vector>

namespace batchscope::audit {

/// A record's line in a report, and the file that it is about.
struct FileLine {
  std::string file;
  std::string text;
};

// Both put files in natural order, and keep only the first of those that share a name. They sort in
// memory, since half a million names take only some 60 MB.

void sortByName(std::vector<std::string>& files);
void sortByName(std::vector<FileLine>& lines);

}  // namespace batchscope::audit
