#include "engine/dataset/duplicates.h"

#include <tbb/parallel_sort.h>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/dataset/dataset.h"

namespace batchscope::dataset {
namespace rules {

constexpr Rule duplicates{
    .id = "dataset.duplicates",
    .when =
        "Samples of 8 tokens or more are exact copies of earlier ones. Only a note unless half of "
        "all samples are.",
    .why = "The model sees these samples more often than the others, and may learn them by heart.",
    .advice =
        "Drop the copies, unless they are meant to weigh more. If most samples have one, see "
        "whether a file or a source was taken twice.",
};

constexpr Rule sharedSamples{
    .id = "dataset.shared-between-splits",
    .when = "Samples of 8 tokens or more are also in an earlier split, such as train.",
    .why = "A score on samples that the model was trained on says nothing about new ones.",
    .advice = "Drop the duplicates before you split the dataset.",
};

}  // namespace rules

template <class Use>
void SampleIndex::forEachSample(const Use& use) const {
  for (const auto& [firstRow, run] : runs_) {
    for (size_t sample = 0; sample < run.digests.size(); ++sample) {
      if (run.digests[sample] != 0) {
        use(run.digests[sample],
            firstRow + (run.rows.empty() ? static_cast<int64_t>(sample) : run.rows[sample]));
      }
    }
  }
}

const std::vector<uint64_t>& SampleIndex::sorted() {
  if (sorted_.empty()) {
    size_t count = 0;
    forEachSample([&count](uint64_t /*digest*/, int64_t /*row*/) { ++count; });
    sorted_.reserve(count);
    forEachSample([this](uint64_t digest, int64_t /*row*/) { sorted_.push_back(digest); });
    tbb::parallel_sort(sorted_.begin(), sorted_.end());
  }
  return sorted_;
}

int64_t SampleIndex::firstRowWith(uint64_t digest) const {
  int64_t first = INT64_MAX;
  forEachSample(
      [&](uint64_t own, int64_t row) { first = own == digest ? std::min(first, row) : first; });
  return first;
}

std::optional<Finding> SampleIndex::findDuplicates(const Visit& visit) {
  const std::vector<uint64_t>& all = sorted();
  // A search among all digests would miss the cache at each step, so a sieve clears most samples.
  std::vector<bool> mayRepeat(all.size() + 1);
  for (size_t index = 1; index < all.size(); ++index) {
    if (all[index] == all[index - 1]) {
      mayRepeat[all[index] % mayRepeat.size()] = true;
    }
  }
  std::vector<bool> isSeen(all.size());
  OffendingRows rows;
  int64_t copies = 0;
  uint64_t firstCopy = 0;
  forEachSample([&](uint64_t digest, int64_t row) {
    if (!mayRepeat[digest % mayRepeat.size()]) {
      return;
    }
    const int64_t place = std::ranges::lower_bound(all, digest) - all.begin();
    if (isSeen[place]) {
      firstCopy = copies++ == 0 ? digest : firstCopy;
      rows.add(row);
      visit(row);
    }
    isSeen[place] = true;
  });
  if (copies == 0) {
    return std::nullopt;
  }
  Finding finding(rules::duplicates, {},
                  fmt::format("{} ({}) {} of an earlier one; {}row {} repeats row {}",
                              counted(copies, "sample"), percentage(copies, std::ssize(all)),
                              copies > 1 ? "are exact copies" : "is an exact copy",
                              copies > 1 ? "first, " : "", rows.first(), firstRowWith(firstCopy)));
  finding.count = copies;
  finding.severity = 2 * copies >= std::ssize(all) ? Severity::Warning : Severity::Info;
  rows.tell(finding);
  return finding;
}

std::optional<Finding> SampleIndex::findShared(SampleIndex& other, const std::string& otherName,
                                               const Visit& visit) {
  const std::vector<uint64_t>& theirs = other.sorted();
  OffendingRows rows;
  int64_t shared = 0;
  uint64_t firstShared = 0;
  forEachSample([&](uint64_t digest, int64_t row) {
    if (std::ranges::binary_search(theirs, digest)) {
      firstShared = shared++ == 0 ? digest : firstShared;
      rows.add(row);
      visit(row);
    }
  });
  if (shared == 0) {
    return std::nullopt;
  }
  Finding finding(rules::sharedSamples, {},
                  fmt::format("{} ({}) {} also in the split {}; {}row {} is row {} there",
                              counted(shared, "sample"), percentage(shared, std::ssize(sorted())),
                              shared > 1 ? "are" : "is", otherName, shared > 1 ? "first, " : "",
                              rows.first(), other.firstRowWith(firstShared)));
  finding.count = shared;
  finding.field = otherName;
  rows.tell(finding);
  return finding;
}

}  // namespace batchscope::dataset
