#include "engine/dataset/file_series.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/dataset/dataset.h"

namespace batchscope::dataset {
namespace rules {

constexpr Rule filesMissing{
    .id = "dataset.files-missing",
    .when =
        "Names such as train-00002-of-00004.parquet show that a dataset lacks some of its files.",
    .why =
        "Their rows were not checked, and a trainer that takes the folder goes without them too.",
    .advice = "Finish the download or the copy. If only a part is meant, ignore this rule.",
};

}  // namespace rules

void FileSeries::add(const std::string& path) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view between = "-of-";
  const size_t middle = path.rfind(between);
  if (middle == std::string::npos || middle == 0 || path.find('/', middle) != std::string::npos) {
    return;
  }
  const size_t start = path.find_last_not_of(digits, middle - 1) + 1;
  const std::string rest = path.substr(middle + between.size());
  const std::optional<int64_t> number = parseInteger(path.substr(start, middle - start));
  const std::optional<int64_t> count = parseInteger(rest.substr(0, rest.find_first_not_of(digits)));
  if (number && count) {
    numbers_[{path.substr(0, start), *count}].insert(*number);
  }
}

std::optional<Finding> FileSeries::judge(int64_t least) const {
  std::optional<Finding> finding;
  for (const auto& [series, numbers] : numbers_) {
    const auto& [stem, count] = series;
    if (std::ssize(numbers) < least || std::ssize(numbers) >= count) {
      continue;
    }
    if (!finding) {
      // Some writers count from 1.
      int64_t first = numbers.contains(count) ? 1 : 0;
      while (numbers.contains(first)) {
        ++first;
      }
      finding.emplace(rules::filesMissing, "",
                      fmt::format("{}* has only {} of its {}, and lacks number {}", stem,
                                  grouped(std::ssize(numbers)), counted(count, "file"), first));
      finding->count = 0;
    }
    finding->count += std::min<int64_t>(count - std::ssize(numbers), INT32_MAX);
  }
  return finding;
}

}  // namespace batchscope::dataset
