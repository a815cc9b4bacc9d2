#include "engine/audit/steps.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/core/natural_order.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {

std::optional<int64_t> RunNames::stepKeyOf(std::string_view file) const {
  const std::string_view name = shortNameOf(file);
  const std::optional<int64_t> step = placeInName(name).step;
  if (step || !rankInName(name).isKnown()) {
    return step;
  }
  return -1 - static_cast<int64_t>(std::hash<std::string>()(withRank(name, {})) >> 1U);
}

void RunNames::addRankOf(std::string_view file) {
  if (session::isNamedAsDump(file) || placeInName(shortNameOf(file)).step) {
    ranks.add(rankInName(shortNameOf(file)));
  }
}

StepList::StepList(std::vector<std::string> files) : files_(std::move(files)) {
  // Of two files with one name, it does not matter which stays.
  std::ranges::sort(files_, NaturalOrder());
  files_.erase(std::ranges::unique(files_).begin(), files_.end());
  SharedFolder folder;
  for (const std::string& file : files_) {
    folder.add(file);
  }
  names_.folder = files_.empty() ? "" : files_.front().substr(0, folder.length());

  std::vector<std::pair<int64_t, int32_t>> byKey;
  byKey.reserve(files_.size());
  for (int32_t index = 0; index < std::ssize(files_); ++index) {
    names_.addRankOf(files_[index]);
    if (const std::optional<int64_t> key = names_.stepKeyOf(files_[index])) {
      byKey.emplace_back(*key, index);
    }
  }
  std::ranges::sort(byKey);
  order_.resize(files_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::vector<int32_t> firstOfStep = order_;
  for (size_t place = 0; place < byKey.size(); ++place) {
    if (place > 0 && byKey[place].first == byKey[place - 1].first) {
      firstOfStep[byKey[place].second] = firstOfStep[byKey[place - 1].second];
    }
    newestKey_ = byKey[place].first;
  }
  std::ranges::sort(order_, {},
                    [&](int32_t index) { return std::pair(firstOfStep[index], index); });
  for (int32_t place = 1; place <= std::ssize(order_); ++place) {
    if (place == std::ssize(order_) || firstOfStep[order_[place]] == order_[place]) {
      offsets_.push_back(place);
    }
  }
}

std::optional<int32_t> StepList::indexOf(const std::string& file) const {
  const auto found = std::ranges::lower_bound(files_, file, NaturalOrder());
  return found != files_.end() && *found == file
             ? std::optional(static_cast<int32_t>(found - files_.begin()))
             : std::nullopt;
}

std::vector<join::MicroBatch> microBatchesOf(std::vector<join::Member> members,
                                             const RunNames& names) {
  const auto restOf = [&names](const join::Member& member) {
    return withRank(names.shortNameOf(member.file), {});
  };
  std::map<int64_t, int64_t> filesOfRank;
  std::map<std::string, int64_t> ranksOfRest;
  for (const join::Member& member : members) {
    if (member.rank) {
      ++filesOfRank[*member.rank];
      ++ranksOfRest[restOf(member)];
    }
  }
  // The nth files of all ranks belong together, whatever counter or process id their names have. If
  // one may be missing, names that differ only in their rank are the better guide.
  const bool goesByRest =
      std::ranges::any_of(
          filesOfRank,
          [&](const auto& rank) { return rank.second != filesOfRank.begin()->second; }) &&
      std::ranges::any_of(ranksOfRest, [](const auto& rest) { return rest.second > 1; });

  filesOfRank.clear();
  std::map<std::pair<int64_t, std::string>, std::vector<join::Member>> shared;
  for (join::Member& member : members) {
    const int64_t ordinal = member.rank ? filesOfRank[*member.rank]++ : -1;
    shared[goesByRest && member.rank ? std::pair(int64_t{0}, restOf(member))
                                     : std::pair(ordinal, std::string())]
        .push_back(std::move(member));
  }
  std::vector<join::MicroBatch> batches;
  batches.reserve(shared.size());
  for (auto& [key, some] : shared) {
    const auto habit = names.habits.empty()
                           ? names.habits.end()
                           : names.habits.find(seriesInName(names.shortNameOf(some.front().file)));
    batches.emplace_back(std::move(some), names.ranks).habit =
        habit != names.habits.end() ? std::optional(habit->second) : std::nullopt;
  }
  return batches;
}

}  // namespace batchscope::audit
