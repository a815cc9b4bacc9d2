#include "engine/audit/sorted_lines.h"

#include <algorithm>

#include "engine/core/natural_order.h"

namespace batchscope::audit {
namespace {

template <class Item, class NameOf>
void sortAndDropRepeats(std::vector<Item>& items, NameOf nameOf) {
  std::ranges::stable_sort(items, NaturalOrder(), nameOf);
  items.erase(std::ranges::unique(items, {}, nameOf).begin(), items.end());
}

}  // namespace

void sortByName(std::vector<std::string>& files) {
  sortAndDropRepeats(files, std::identity());
}

void sortByName(std::vector<FileLine>& lines) {
  sortAndDropRepeats(lines, &FileLine::file);
}

}  // namespace batchscope::audit
