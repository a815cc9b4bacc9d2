#include "widgets/profiling/curve_labels.h"

#include <algorithm>

#include <QStringList>

#include "widgets/common/natural_order.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

std::vector<size_t> keysThatDiffer(const profiling::Table& table, std::span<const int64_t> curves) {
  std::vector<size_t> keys = table.tellingKeys;
  std::erase_if(keys, [&](size_t key) {
    return std::ranges::all_of(curves, [&](int64_t curve) {
      return table.curves[curve].key[key] == table.curves[curves.front()].key[key];
    });
  });
  return keys;
}

void sortByKeys(const profiling::Table& table, std::vector<int64_t>& curves) {
  std::ranges::stable_sort(curves, [&table](int64_t a, int64_t b) {
    const std::vector<std::string>& first = table.curves[a].key;
    const std::vector<std::string>& second = table.curves[b].key;
    const auto key = std::ranges::find_if(table.tellingKeys,
                                          [&](size_t each) { return first[each] != second[each]; });
    return key != table.tellingKeys.end() && isNaturallyBefore(first[*key], second[*key]);
  });
}

QString labelByKeys(const profiling::Table& table, int64_t curve, std::span<const size_t> keys) {
  QStringList parts;
  for (const size_t key : keys) {
    if (const std::string& value = table.curves[curve].key[key]; !value.empty()) {
      parts << shown(table.keyNames[key] + "=" + value);
    }
  }
  return parts.join(" · ");
}

QString curveLabel(const profiling::Table& table, int64_t curve) {
  const QString label = labelByKeys(table, curve, table.tellingKeys);
  return label.isEmpty() ? shown(table.name) : label;
}

QString facetsThatDiffer(const profiling::ShelfEntry& entry, const profiling::ShelfEntry& other) {
  QStringList parts;
  for (size_t facet = 0; facet < entry.facets.size(); ++facet) {
    if (entry.facets.at(facet) != other.facets.at(facet) && !entry.facets.at(facet).empty()) {
      parts << shown(entry.facets.at(facet));
    }
  }
  return parts.isEmpty() ? shown(entry.name) : parts.join(' ');
}

}  // namespace batchscope::widgets
