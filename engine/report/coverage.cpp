#include "engine/report/coverage.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope {

void Coverage::addArea(const Coverage& other) {
  for (const std::string& part : other.judged) {
    if (std::ranges::count(judged, part) == 0) {
      judged.push_back(part);
    }
  }
  isOfDataset = isOfDataset || other.isOfDataset;
  if (missed.empty()) {
    missed = other.missed;
    isAbsent = other.isAbsent;
  }
}

void Coverage::addBatch(const Coverage& other) {
  missedIn = (missed.empty() ? 0 : missedIn) + (other.missed.empty() ? 0 : other.missedIn);
  batches += other.batches;
  addArea(other);
  isAbsent = isAbsent && (other.missed.empty() || other.isAbsent);
}

std::string Coverage::missedText() const {
  if (missed.empty()) {
    return {};
  }
  const std::string some = missedIn < batches
                               ? fmt::format(" in {} of {} {}", grouped(missedIn), grouped(batches),
                                             isOfDataset ? "splits" : "batches")
                               : "";
  const std::string_view all = isOfDataset ? " in this dataset" : " in this dump";
  return isAbsent ? fmt::format("no {}{}", missed, some.empty() ? all : some)
                  : fmt::format("{} not judged{}", missed, some);
}

std::string Coverage::judgedText() const {
  if (judged.size() <= 1) {
    return listed(judged);
  }
  return fmt::format("{} and {}", fmt::join(judged.begin(), judged.end() - 1, ", "), judged.back());
}

}  // namespace batchscope
