#include "tests/support/shard_case.h"

#include <numeric>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace batchscope::test {
namespace {

int64_t seedOfGroup(int64_t step, int64_t group) {
  return 100 * step + group;
}

Ints partOfRow(const Ints& row, const Ints& lengths, Cut cut, int64_t count, int64_t index) {
  Ints part;
  auto start = row.begin();
  for (const int64_t length : cut == Cut::Sequences ? lengths : Ints{std::ssize(row)}) {
    const int64_t chunk = length / (cut == Cut::Slices ? count : 2 * count);
    for (const int64_t taken :
         cut == Cut::Slices ? Ints{index} : Ints{index, 2 * count - 1 - index}) {
      part.insert(part.end(), start + taken * chunk, start + (taken + 1) * chunk);
    }
    start += length;
  }
  return part;
}

}  // namespace

std::string jsonOfTables(const Tables& tables, const std::string& moreMembers) {
  std::vector<std::string> members;
  for (const auto& [name, table] : tables) {
    members.push_back(fmt::format("\"{}\": {}", name, table));
  }
  return fmt::format("{{{}{}{}}}", fmt::join(members, ", "), moreMembers.empty() ? "" : ", ",
                     moreMembers);
}

WholeBatch::WholeBatch(Table sequenceLengths, int64_t seed) : lengths(std::move(sequenceLengths)) {
  std::mt19937_64 random(seed);
  for (const Ints& row : lengths) {
    Ints& ids = ofSlots["input_ids"].emplace_back();
    Ints& labels = ofSlots["shift_labels"].emplace_back();
    Ints& positions = ofSlots["position_ids"].emplace_back();
    for (const int64_t length : row) {
      for (int64_t place = 0; place < length; ++place) {
        ids.push_back(static_cast<int64_t>(10 + random() % 50'000));
        labels.push_back(-100);
        positions.push_back(place);
        if (place > 0) {
          labels.end()[-2] = ids.back();
        }
      }
    }
  }
}

WholeBatch WholeBatch::ofSeed(int64_t seed) {
  const int64_t second = 8 * (2 + seed % 3);
  return {{{16, second, 80 - second}}, seed};
}

Tables WholeBatch::shard(Cut cut, int64_t count, int64_t index) const {
  Tables part;
  size_t most = 0;
  for (size_t row = 0; row < lengths.size(); ++row) {
    most = std::max(most, lengths[row].size());
    for (const auto& [name, table] : ofSlots) {
      part[name].push_back(partOfRow(table[row], lengths[row], cut, count, index));
    }
  }
  for (const Ints& row : hasOffsets ? lengths : Table()) {
    Ints& offsets = part["cu_seqlens_q"].emplace_back(1, 0);
    std::partial_sum(row.begin(), row.end(), std::back_inserter(offsets));
    offsets.resize(most + 1, -1);
  }
  return part;
}

std::string dumpName(int64_t step, int64_t rank) {
  return fmt::format("run/step_{}_rank_{}.json", step, rank);
}

std::string writeShardedRun(const Scratch& scratch, int64_t steps, int64_t groups, int64_t count,
                            Cut cut, bool hasOffsets) {
  for (int64_t step = 0; step < steps; ++step) {
    for (int64_t rank = 0; rank < groups * count; ++rank) {
      WholeBatch batch = WholeBatch::ofSeed(seedOfGroup(step, rank / count));
      batch.hasOffsets = hasOffsets;
      scratch.write(dumpName(step, rank), jsonOfTables(batch.shard(cut, count, rank % count)));
    }
  }
  return scratch.path("run");
}

void plantLabelAtSeam(const Scratch& scratch, int64_t step, int64_t group) {
  WholeBatch batch = WholeBatch::ofSeed(seedOfGroup(step, group));
  batch.ofSlots["shift_labels"][0][11] = 7;
  for (int64_t index = 0; index < 2; ++index) {
    scratch.write(dumpName(step, 2 * group + index),
                  jsonOfTables(batch.shard(Cut::Sequences, 2, index)));
  }
}

}  // namespace batchscope::test
