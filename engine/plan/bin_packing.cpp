#include "engine/plan/bin_packing.h"

#include <algorithm>
#include <map>
#include <memory_resource>

#include "engine/plan/declarations.h"

namespace batchscope::plan {
namespace {

/// Finds the lowest-numbered bin with room, through a tree of the largest room below each node.
/// Bins that are not open yet have all their room, so the search opens them too.
class FirstFit {
 public:
  explicit FirstFit(int64_t capacity) : capacity_(capacity), tree_(2, capacity) {}

  int64_t choose(int64_t size) {
    if (tree_[1] < size) {
      grow();
    }
    size_t node = 1;
    while (node < leaves()) {
      node = 2 * node + (tree_[2 * node] < size ? 1 : 0);
    }
    return static_cast<int64_t>(node - leaves());
  }

  int64_t roomOf(int64_t bin) const { return tree_[leaves() + bin]; }

  void setRoom(int64_t bin, int64_t room) {
    size_t node = leaves() + bin;
    tree_[node] = room;
    for (node /= 2; node > 0 && tree_[node] != roomBelow(node); node /= 2) {
      tree_[node] = roomBelow(node);
    }
  }

 private:
  size_t leaves() const { return tree_.size() / 2; }

  int64_t roomBelow(size_t node) const { return std::max(tree_[2 * node], tree_[2 * node + 1]); }

  void grow() {
    const std::vector<int64_t> old = std::exchange(tree_, std::vector(2 * tree_.size(), capacity_));
    std::copy(old.begin() + std::ssize(old) / 2, old.end(), tree_.begin() + std::ssize(old));
    for (size_t node = leaves() - 1; node > 0; --node) {
      tree_[node] = roomBelow(node);
    }
  }

  int64_t capacity_;
  std::vector<int64_t> tree_;
};

/// Finds the bin with the least room that is enough. Bins of equal room queue up in the order in
/// which they got their latest item.
class BestFit {
 public:
  explicit BestFit(int64_t capacity) : capacity_(capacity) {}

  int64_t choose(int64_t size) {
    const auto tightest = queues_.lower_bound(size);
    if (tightest == queues_.end()) {
      chosenRoom_ = capacity_;
      behind_.push_back(0);
      return std::ssize(behind_) - 1;
    }
    chosenRoom_ = tightest->first;
    Queue& queue = tightest->second;
    const int64_t bin = std::exchange(queue.first, behind_[queue.first]);
    if (bin == queue.last) {
      queues_.erase(tightest);
    }
    return bin;
  }

  int64_t roomOf(int64_t /*chosenBin*/) const { return chosenRoom_; }

  void setRoom(int64_t bin, int64_t room) {
    if (room == 0) {
      return;
    }
    if (const auto [queue, isNew] = queues_.try_emplace(room, Queue{bin, bin}); !isNew) {
      behind_[std::exchange(queue->second.last, bin)] = bin;
    }
  }

 private:
  struct Queue {
    int64_t first;
    int64_t last;
  };

  int64_t capacity_;
  int64_t chosenRoom_ = 0;
  std::pmr::unsynchronized_pool_resource nodes_;
  std::pmr::map<int64_t, Queue> queues_{&nodes_};
  std::vector<int64_t> behind_;  ///< For each bin, it names the next one in its queue.
};

/// Under first fit and best fit alike, the bin that was chosen for an item is also chosen for the
/// next item of that size, as long as it has room. So one search places many items.
template <class Chooser>
std::vector<Placed> packFalling(std::span<const int64_t> sizes, Chooser chooser,
                                Progress& progress) {
  constexpr size_t reportEvery = 1U << 16U;
  std::vector<Placed> placed;
  placed.reserve(sizes.size());
  for (size_t item = 0; item < sizes.size();) {
    if (placed.size() % reportEvery == 0) {
      progress.report("Planning", static_cast<double>(item) / static_cast<double>(sizes.size()));
    }
    const int64_t size = sizes[item];
    Placed& run = placed.emplace_back(Placed{chooser.choose(size)});
    int64_t room = chooser.roomOf(run.bin);
    for (; item < sizes.size() && sizes[item] == size && room >= size; ++item) {
      room -= size;
      ++run.count;
    }
    chooser.setRoom(run.bin, room);
  }
  return placed;
}

std::vector<Placed> packInOrder(std::span<const int64_t> sizes, int64_t capacity, bool sharesBins) {
  std::vector<Placed> placed;
  placed.reserve(sharesBins ? 0 : sizes.size());
  int64_t room = 0;
  for (const int64_t size : sizes) {
    if (size > room || !sharesBins) {
      placed.push_back({std::ssize(placed)});
      room = capacity;
    }
    room -= size;
    ++placed.back().count;
  }
  return placed;
}

}  // namespace

std::string_view nameOf(Strategy strategy) {
  return strategyOption.choices[static_cast<size_t>(strategy)];
}

std::string_view descriptionOf(Strategy strategy) {
  static constexpr std::array<std::string_view, 4> descriptions{
      "plain padding", "in the order given, as in Axolotl",
      "first fit decreasing, as in Megatron-Bridge", "best fit decreasing, as in TRL"};
  return descriptions.at(static_cast<size_t>(strategy));
}

std::vector<Placed> packBins(std::span<const int64_t> sizes, int64_t capacity, Strategy strategy,
                             Progress& progress) {
  if (strategy == Strategy::FirstFit) {
    return packFalling(sizes, FirstFit(capacity), progress);
  }
  if (strategy == Strategy::BestFit) {
    return packFalling(sizes, BestFit(capacity), progress);
  }
  return packInOrder(sizes, capacity, strategy == Strategy::Sequential);
}

}  // namespace batchscope::plan
