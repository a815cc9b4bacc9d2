#include "engine/join/seams.h"

#include <algorithm>
#include <tuple>

#include "engine/intake/shard.h"

namespace batchscope::join {
namespace {

Seams seamsBetween(const Signs* earlier, Slot Edges::* last, const Signs* later,
                   Slot Edges::* first) {
  Seams seams;
  for (size_t row = 0; earlier != nullptr && later != nullptr && row < later->edges.size(); ++row) {
    const Edges& own = earlier->edges[row];
    const Slot& before = own.*last;
    const Slot& after = later->edges[row].*first;
    // A sequence may start anywhere, so positions that start again say nothing.
    if (before.countsOn && after.position > 0 && before.position == *after.position - 1) {
      ++seams.positionsFit;
    } else if (before.countsOn && after.countsOn && after.position > intake::greatestBase) {
      ++seams.positionsClash;
    }
    if (before.label && before.label == after.id && before.label != before.id) {
      ++seams.labelsFit;
    } else if (before.isShifted && before.label && before.label != after.id &&
               after.position != 0) {
      // Labels that were shifted after the cut name the shard's own tokens, which has its own rule.
      seams.labelsClash +=
          before.label != own.afterMiddle.id && before.label != own.start.id ? 1 : 0;
    }
    seams.masksChange +=
        before.isAttended != after.isAttended || before.isTrained != after.isTrained ? 1 : 0;
  }
  return seams;
}

/// Returns the seams that the shard at `index` has with itself and with the shard before it.
Seams seamsAt(const Lineup& shards, size_t index, size_t count, Cut cut) {
  const Signs* shard = shards[index];
  Seams seams;
  if (index == 0 && shard != nullptr) {
    seams.positionsClash = std::ranges::count_if(shard->edges, [](const Edges& edges) {
      return edges.start.position > intake::greatestBase;
    });
  }
  if (cut == Cut::Slices || index + 1 == count) {
    const Seams middle = seamsBetween(shard, &Edges::beforeMiddle, shard, &Edges::afterMiddle);
    // Any batch goes on at its middle, so that is no sign of a cut.
    seams += {.positionsClash = middle.positionsClash,
              .labelsClash = middle.labelsClash,
              .masksChange = middle.masksChange};
  }
  const Signs* previous = index > 0 ? shards[index - 1] : nullptr;
  if (cut == Cut::Slices) {
    seams += seamsBetween(previous, &Edges::end, shard, &Edges::start);
  } else {
    seams += seamsBetween(previous, &Edges::beforeMiddle, shard, &Edges::start);
    seams += seamsBetween(shard, &Edges::end, previous, &Edges::afterMiddle);
  }
  return seams;
}

const Signs& someShardOf(const Lineup& shards) {
  return **std::ranges::find_if(shards, std::identity());
}

std::vector<Cut> rowCutsOf(const Lineup& shards) {
  const Signs& some = someShardOf(shards);
  if (some.width % 2 != 0 || (some.isCutStated && some.usualCut == Cut::Slices)) {
    return {Cut::Slices};
  }
  return some.isCutStated ? std::vector{Cut::Row} : std::vector{Cut::Slices, Cut::Row};
}

/// Tries the orders in which no positions clash, and keeps the best.
class OrderSearch {
 public:
  explicit OrderSearch(const Lineup& shards) : shards_(shards) {}

  void extend(Cut cut, const Seams& seams) {
    if (order_.size() == shards_.size()) {
      take(seams);
      return;
    }
    for (size_t next = 0; next < shards_.size() && triesLeft_ > 0; ++next, --triesLeft_) {
      if (std::ranges::count(order_, next) > 0) {
        continue;
      }
      order_.push_back(next);
      lineup_.push_back(shards_[next]);
      Seams longer = seamsAt(lineup_, lineup_.size() - 1, shards_.size(), cut);
      if (longer.positionsClash == 0) {
        extend(cut, longer += seams);
      }
      order_.pop_back();
      lineup_.pop_back();
    }
  }

  std::optional<std::vector<size_t>> result() const {
    return isTied_ || triesLeft_ <= 0 ? std::nullopt : best_;
  }

 private:
  void take(const Seams& seams) {
    if (!best_ || seams.isBetterThan(bestSeams_)) {
      best_ = order_;
      bestSeams_ = seams;
      isTied_ = false;
    } else if (!bestSeams_.isBetterThan(seams) && order_ != best_) {
      isTied_ = true;
    }
  }

  const Lineup& shards_;
  std::vector<size_t> order_;
  Lineup lineup_;
  std::optional<std::vector<size_t>> best_;
  Seams bestSeams_;
  bool isTied_ = false;
  /// It limits the search. Shards that use up these tries fit in too many ways to show an order.
  int64_t triesLeft_ = 100'000;
};

}  // namespace

Seams& Seams::operator+=(const Seams& other) {
  positionsFit += other.positionsFit;
  positionsClash += other.positionsClash;
  labelsFit += other.labelsFit;
  labelsClash += other.labelsClash;
  masksChange += other.masksChange;
  return *this;
}

bool Seams::isBetterThan(const Seams& other) const {
  const auto merit = [](const Seams& seams) {
    return std::tuple(-seams.positionsClash, seams.positionsFit,
                      seams.labelsFit - seams.labelsClash);
  };
  return merit(*this) > merit(other);
}

Fit bestFitOf(const Lineup& shards, std::optional<Cut> ofOtherSteps) {
  std::vector<Fit> fits;
  for (const Cut cut : rowCutsOf(shards)) {
    Fit& fit = fits.emplace_back(Fit{cut});
    for (size_t index = 0; index < shards.size(); ++index) {
      fit.seams += seamsAt(shards, index, shards.size(), cut);
    }
  }
  const Fit& slices = fits.front();
  const Fit& zigzag = fits.back();
  // A label may equal the next token by chance, so the other steps count for more.
  if (ofOtherSteps && slices.seams.positionsFit == zigzag.seams.positionsFit &&
      slices.seams.positionsClash == zigzag.seams.positionsClash) {
    return ofOtherSteps == Cut::Row ? zigzag : slices;
  }
  if (fits.size() == 1 || slices.seams.isBetterThan(zigzag.seams)) {
    return slices;
  }
  if (zigzag.seams.isBetterThan(slices.seams)) {
    return zigzag;
  }
  if (const Cut usual = someShardOf(shards).usualCut; usual != Cut::Sequences) {
    return usual == Cut::Row ? zigzag : slices;
  }
  Fit best = zigzag.seams.masksChange < slices.seams.masksChange ? zigzag : slices;
  best.isShown = std::abs(zigzag.seams.masksChange - slices.seams.masksChange) > 1;
  return best;
}

std::optional<std::vector<size_t>> orderBySeams(const Lineup& shards) {
  OrderSearch search(shards);
  for (const Cut cut : rowCutsOf(shards)) {
    search.extend(cut, {});
  }
  return search.result();
}

}  // namespace batchscope::join
