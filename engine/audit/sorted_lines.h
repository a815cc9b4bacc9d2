#pragma once

#include <string>
#include <vector>

namespace batchscope::audit {

/// A record's line in a report, and the file that it is about.
struct FileLine {
  std::string file;
  std::string text;
};

// Both put files in natural order, and keep only the first of those that share a name. Half a
// million names sort in memory in a second or two.

void sortByName(std::vector<std::string>& files);
void sortByName(std::vector<FileLine>& lines);

}  // namespace batchscope::audit
