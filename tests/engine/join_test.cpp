#include <algorithm>

#include <fmt/format.h>

#include "engine/packing/pack.h"
#include "engine/session/shards.h"
#include "tests/engine/pack_reference.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"
#include "tests/support/shard_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

Dump joined(const std::vector<Dump>& shards, std::string_view flagWords = {},
            Device& device = cpuDevice()) {
  return joinShards(contextOn(device), session::Session(flags(flagWords)), shards);
}

Dump named(std::string source, Dump dump) {
  dump.source = std::move(source);
  return dump;
}

/// The names have the ranks, or else letters that say nothing.
std::vector<Dump> shardsOf(const WholeBatch& batch, Cut cut, int64_t count, bool haveRanks = true) {
  std::vector<Dump> shards;
  shards.reserve(count);
  for (int64_t index = 0; index < count; ++index) {
    shards.push_back(
        named(haveRanks ? fmt::format("rank_{}.pt", index) : std::string(index + 1, 'a'),
              dumpOfJson(jsonOfTables(batch.shard(cut, count, index)))));
  }
  return shards;
}

void shuffleShards(std::vector<Dump>& shards) {
  for (int64_t index = 1; index < std::ssize(shards); ++index) {
    std::swap(shards[index], shards[anyBetween(0, index)]);
  }
}

bool holdSameTensors(const std::vector<NamedTensor>& one, const std::vector<NamedTensor>& other) {
  return std::ranges::equal(one, other, [](const NamedTensor& own, const NamedTensor& theirs) {
    return own.name == theirs.name && own.tensor.typeText() == theirs.tensor.typeText() &&
           rawBytesOf(own.tensor) == rawBytesOf(theirs.tensor);
  });
}

bool isBatch(const Dump& dump, const WholeBatch& batch) {
  return holdSameTensors(dump.tensors(), dumpOfJson(jsonOfTables(batch.tables())).tensors());
}

/// Returns rows of one width, whose sequences are multiples of `unit` and at least three slots.
Table anyLengths(int64_t width, int64_t unit) {
  Table lengths(anyBetween(1, 3));
  for (Ints& row : lengths) {
    for (int64_t left = width; left > 0; left -= row.back()) {
      const int64_t length = unit * anyBetween((2 + unit) / unit, width / unit);
      row.push_back(left - length < 3 ? left : length);
    }
  }
  return lengths;
}

class JoinTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void joiningWhatPackCutGivesTheBatchBack() {
    QVERIFY(rc::check([] {
      PackCase batch = PackCase::generate();
      batch.cp = anyBetween(2, 5);
      Device& device = *anyOf(allDevices());
      const auto packed = [&](const std::string& more) {
        return packing::pack(contextOn(cpuDevice()), batch.toBatch(batch.geometryFlags() + more))
            .tensors;
      };
      std::vector<Dump> shards;
      shards.reserve(batch.cp);
      for (int64_t rank = 0; rank < batch.cp; ++rank) {
        shards.push_back(
            named(std::string(rank + 1, 'a'), dumpOf(packed(fmt::format(" --cp-rank {}", rank)))));
      }
      shuffleShards(shards);
      RC_ASSERT(holdSameTensors(joined(shards, {}, device).tensors(), packed({})));
    }));
  }

  void everyCutIsUndoneWithOrWithoutOffsets() {
    QVERIFY(rc::check([] {
      const int64_t count = anyBetween(2, 6);
      const Cut cut = anyOf<Cut>({allCuts.begin(), allCuts.end()});
      WholeBatch batch(
          anyLengths(2 * count * anyBetween(4, 20), cut == Cut::Sequences ? 2 * count : 1),
          anyBetween(0, 1000));
      batch.hasOffsets = oneIn(2);
      // Nothing shows the order of chunks that each hold whole sequences.
      const Ints& positions = batch.ofSlots["position_ids"][0];
      RC_PRE(batch.hasOffsets || cut != Cut::Row || positions[positions.size() / (2 * count)] > 0);
      std::vector<Dump> shards = shardsOf(batch, cut, count);
      shuffleShards(shards);
      RC_LOG() << nameOf(cut) << count << jsonOfTables(batch.tables());
      RC_ASSERT(isBatch(joined(shards, fmt::format("--cp {}", count)), batch));
    }));
  }

  void positionsAloneGiveTheOrder() {
    for (const Cut cut : allCuts) {
      for (const bool hasOffsets : {true, false}) {
        WholeBatch batch({{40, 56}}, 1);
        batch.hasOffsets = hasOffsets;
        std::vector<Dump> shards = shardsOf(batch, cut, 4, false);
        std::swap(shards[0], shards[2]);
        const Dump whole = joined(shards);
        QVERIFY(isBatch(whole, batch));
        QCOMPARE(whole.joining->cut, cut);
      }
    }
  }

  void positionsThatFitTwoCutsByChanceAreReadAsTheNeighboursSay() {
    // The last shard of each is one run of positions, which the other cut could have made too.
    for (const auto& [lengths, cut, count] :
         {std::tuple{Ints{40, 60}, Cut::Sequences, 5}, {Ints{28, 32, 30}, Cut::Row, 3}}) {
      WholeBatch batch({lengths}, 1);
      batch.hasOffsets = false;
      QVERIFY(isBatch(joined(shardsOf(batch, cut, count)), batch));
    }
  }

  void withoutPositionsTheNamesGiveTheOrderAndTheLabelsTheCut() {
    for (const Cut cut : {Cut::Row, Cut::Slices}) {
      WholeBatch batch({{96}}, 1);
      batch.hasOffsets = false;
      batch.ofSlots.erase("position_ids");
      std::vector<Dump> shards = shardsOf(batch, cut, 4);
      std::ranges::reverse(shards);
      QVERIFY(isBatch(joined(shards, "--cp 4"), batch));
      VERIFY_REFUSED(joined(shards), "cannot be joined", "--cp");
    }
  }

  void positionsWithSeveralAxesShowTheCutToo() {
    for (const Cut cut : {Cut::Row, Cut::Slices}) {
      for (const size_t axes : {3, 4}) {
        WholeBatch batch({{96}}, 1);
        batch.hasOffsets = false;
        std::vector<Dump> shards;
        for (const int64_t index : {2, 0, 1}) {
          Tables part = batch.shard(cut, 3, index);
          part.erase("shift_labels");
          part["position_ids"].resize(axes, Ints(part["position_ids"][0]));
          shards.push_back(
              named(std::string(shards.size() + 1, 'a'), dumpOfJson(jsonOfTables(part))));
        }
        const Dump whole = joined(shards);
        QCOMPARE(intsOf(tensorIn(whole, "input_ids")), batch.ofSlots["input_ids"][0]);
        QCOMPARE(intsOf(tensorIn(whole, "position_ids").at(2)), batch.ofSlots["position_ids"][0]);
      }
    }
  }

  void positionsThatAreOneRowForAllAreJoined() {
    WholeBatch batch({{32}, {32}}, 1);
    batch.hasOffsets = false;
    std::vector<Dump> shards;
    for (const int64_t index : {1, 0}) {
      Tables part = batch.shard(Cut::Row, 2, index);
      part["position_ids"].resize(1);
      shards.push_back(named(std::string(index + 1, 'a'), dumpOfJson(jsonOfTables(part))));
    }
    QCOMPARE(intsOf(tensorIn(joined(shards), "position_ids")), batch.ofSlots["position_ids"][0]);
  }

  void listsAndStacksOfBatchesAreJoinedOneByOne() {
    const auto listAndStack = [](int64_t count, int64_t index) {
      const Cut cut = count == 1 ? Cut::Slices : Cut::Sequences;
      const Tables one = WholeBatch::ofSeed(1).shard(cut, count, index);
      const Tables other = WholeBatch::ofSeed(2).shard(cut, count, index);
      std::vector<NamedTensor> stack;
      for (const auto& [name, table] : one) {
        Ints both = table[0];
        std::ranges::copy(other.at(name)[0], std::back_inserter(both));
        stack.push_back({name, tensorOf({2, 1, std::ssize(table[0])}, both)});
      }
      const std::string source = fmt::format("rank_{}", index);
      return std::array{named(source, dumpOfJson(fmt::format("[{}, {}]", jsonOfTables(one),
                                                             jsonOfTables(other)))),
                        named(source, dumpOf(stack))};
    };
    for (const size_t form : {0, 1}) {
      QVERIFY(holdSameTensors(
          joined({listAndStack(2, 1).at(form), listAndStack(2, 0).at(form)}).tensors(),
          listAndStack(1, 0).at(form).tensors()));
    }
  }

  void aNegativeNumberInANameIsNoRow() {
    WholeBatch batch({{32}, {32}}, 1);
    batch.hasOffsets = false;
    std::vector<Dump> shards = shardsOf(batch, Cut::Slices, 2);
    for (const int64_t index : {0, 1}) {
      shards[index].add({{"x.-1", tensorOf({16}, Ints(16, index))}});
    }
    Ints expected(16, 0);
    expected.resize(32, 1);
    QCOMPARE(intsOf(tensorIn(joined(shards), "x.-1")), expected);
  }

  void whatTheShardsDoNotShareIsLeftOutWithANote() {
    std::vector<Dump> shards = shardsOf(WholeBatch::ofSeed(1), Cut::Sequences, 2);
    for (const int64_t index : {0, 1}) {
      shards[index].add({{"same", tensorOf({3}, {1, 2, 3})}, {"own", tensorOf({2}, {index, 5})}});
    }
    const Dump whole = joined(shards);
    QCOMPARE(intsOf(tensorIn(whole, "same")), (Ints{1, 2, 3}));
    QVERIFY(!outlineOf(whole).contains("own"));
    QVERIFY(whole.notes.at(0).find("differ in own") != std::string::npos);
  }

  void shardsThatDoNotFitAreRefused() {
    for (const Cut cut : allCuts) {
      for (const bool hasOffsets : {true, false}) {
        WholeBatch batch({{40, 56}}, 1);
        WholeBatch other({{56, 40}}, 2);
        batch.hasOffsets = other.hasOffsets = hasOffsets;
        const std::vector<Dump> own = shardsOf(batch, cut, 4);
        VERIFY_REFUSED(joined({own[0], own[1], own[3]}, "--cp 4"), "lacks shard 2 of 4");
        VERIFY_REFUSED(joined({own[0], own[1], own[2], named("rank_3.pt", own[2])}),
                       "rank_2.pt, rank_3.pt both hold shard 2", "nobody holds shard 3");
        VERIFY_REFUSED(joined({own[0], own[1], shardsOf(other, cut, 4)[2], own[3]}),
                       "cannot be joined");
      }
    }
    std::vector<Dump> shards = shardsOf(WholeBatch::ofSeed(1), Cut::Sequences, 2);
    VERIFY_REFUSED(joined({shards[0], shards[1], shards[1]}), "hold the same shard");
    std::erase_if(shards[1].entries,
                  [](const Entry& entry) { return entry.name == "shift_labels"; });
    VERIFY_REFUSED(joined(shards), "shift_labels", "missing in rank_1.pt");

    const auto whole = [](int64_t seed) {
      return shardsOf(WholeBatch::ofSeed(seed), Cut::Slices, 1)[0];
    };
    VERIFY_REFUSED(joined({whole(1), named("rank_1.pt", whole(2))}, "--cp 2"), "whole batches");
  }

  void aFindingNamesItsRankAndItsLocalIndex() {
    WholeBatch batch({{48, 48}, {32, 64}}, 1);
    batch.ofSlots["shift_labels"][1][70] = 7;
    for (const auto& [cut, shard, index] :
         {std::tuple{Cut::Sequences, 1, 38}, {Cut::Row, 1, 46}, {Cut::Slices, 1, 22}}) {
      std::vector<Dump> shards = shardsOf(batch, cut, 2);
      shards[0].source = "rank_6.pt";
      shards[1].source = "rank_7.pt";
      const Finding finding = reportOn(joined(shards)).findings.at(0);
      QCOMPARE(outlineOf({finding}).mid(2), "label-mismatch shift_labels 1:70");
      const PlaceInShard place = finding.inShard.value_or(PlaceInShard());
      QCOMPARE((Ints{place.shard, place.rank, place.index}), (Ints{shard, 7, index}));
      QCOMPARE(batch.shard(cut, 2, shard)["shift_labels"][1][index], 7);
    }
  }
};

BATCHSCOPE_SUITE(JoinTest);

}  // namespace
}  // namespace batchscope::test

#include "join_test.moc"
