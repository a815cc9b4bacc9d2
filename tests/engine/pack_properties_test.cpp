#include <set>

#include <rapidcheck.h>

#include "engine/core/cp_split.h"
#include "engine/packing/pack.h"
#include "engine/packing/packed_view.h"
#include "tests/engine/pack_reference.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using packing::BatchView;
using packing::PackedTensors;
using packing::SlotMark;

/// An input vector, known by its first channel, and the label that it is trained on.
using Pair = std::pair<double, int64_t>;

PackedTensors packCase(Device& device, const PackCase& batch, const std::string& extraFlags = {}) {
  return packing::pack(contextOn(device), batch.toBatch(extraFlags));
}

std::vector<Pair> pairsOfThd(const PackedTensors& thd) {
  const std::vector<double> vectors = doublesOf(tensorIn(thd.tensors, "inputs_embeds"));
  const Ints labels = intsOf(tensorIn(thd.tensors, "labels"));
  std::vector<Pair> pairs;
  for (size_t slot = 0; slot < labels.size(); ++slot) {
    if (labels[slot] != PackCase::ignored) {
      pairs.emplace_back(vectors[slot * PackCase::channels], labels[slot]);
    }
  }
  return pairs;
}

/// As a trainer does: each column with the label of the next.
std::vector<Pair> pairsOfBshd(const PackedTensors& bshd) {
  const std::vector<double> vectors = doublesOf(tensorIn(bshd.tensors, "inputs_embeds"));
  const Tensor& table = tensorIn(bshd.tensors, "labels");
  const Ints labels = intsOf(table);
  std::vector<Pair> pairs;
  for (int64_t slot = 0; slot + 1 < table.size(); ++slot) {
    if ((slot + 1) % table.shape()[1] != 0 && labels[slot + 1] != PackCase::ignored) {
      pairs.emplace_back(vectors[slot * PackCase::channels], labels[slot + 1]);
    }
  }
  return pairs;
}

void assertTensorsAre(const PackedTensors& packed, const ReferenceLayout& expected) {
  RC_ASSERT(intsOf(tensorIn(packed.tensors, "input_ids")) == expected.ids);
  RC_ASSERT(intsOf(tensorIn(packed.tensors, "labels")) == expected.labels);
  RC_ASSERT(doublesOf(tensorIn(packed.tensors, "inputs_embeds")) == expected.vectors);
}

void assertSlotIsDescribed(const BatchView& view, const ReferenceLayout& expected, int64_t slot) {
  const int64_t token = expected.tokens[slot];
  RC_ASSERT(view.tokenAt(slot) == token);
  RC_ASSERT(((view.marks[slot] & SlotMark::Padding) != 0) == (token < 0));
  if (token >= 0) {
    RC_ASSERT(view.slotsOfTokens(IndexRange::one(token)).contains(slot));
  }
  const double* vector = &expected.vectors[slot * PackCase::channels];
  RC_ASSERT(std::abs(view.norms[slot] - std::hypot(vector[0], vector[1], vector[2])) < 1e-2);
}

IndexRange anyRangeBelow(int64_t size) {
  const int64_t begin = *rc::gen::inRange<int64_t>(0, size);
  return {begin, *rc::gen::inRange<int64_t>(begin + 1, size + 1)};
}

class PackPropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void thdIsAsTheReferenceSays() {
    QVERIFY(rc::check([] {
      const PackCase batch = PackCase::generate();
      const ReferenceLayout expected = referenceThd(batch);
      for (Device* device : allDevices()) {
        const PackedTensors packed = packCase(*device, batch, batch.geometryFlags());
        assertTensorsAre(packed, expected);
        RC_ASSERT(intsOf(tensorIn(packed.tensors, "position_ids")) == expected.positions);
        RC_ASSERT(intsOf(tensorIn(packed.tensors, "cu_seqlens")) == expected.offsets);

        std::map<std::string, Ints> offenders;
        for (const Finding& finding : packed.summary.findings) {
          offenders[std::string(finding.rule->id)] = toVector(finding.offenders);
        }
        RC_ASSERT(offenders == referenceWarnings(batch));
      }
    }));
  }

  void bshdIsAsTheReferenceSays() {
    QVERIFY(rc::check([] {
      const PackCase batch = PackCase::generate();
      const ReferenceLayout expected = referenceBshd(batch);
      for (Device* device : allDevices()) {
        const PackedTensors packed = packCase(*device, batch, "--layout bshd");
        assertTensorsAre(packed, expected);
        RC_ASSERT(intsOf(tensorIn(packed.tensors, "attention_mask")) == expected.attended);
      }
    }));
  }

  void bothLayoutsGiveTheSamePairs() {
    int64_t exceptions = 0;
    QVERIFY(rc::check([&exceptions] {
      const PackCase batch = PackCase::generate();
      const PackedTensors thd = packCase(strictContext().device, batch, batch.geometryFlags());
      const PackedTensors bshd = packCase(strictContext().device, batch, "--layout bshd");
      std::vector<Pair> bshdPairs = pairsOfBshd(bshd);
      for (const PackedTensors* packed : {&thd, &bshd}) {
        RC_ASSERT(packed->summary.thdPairs == std::ssize(pairsOfThd(thd)));
        RC_ASSERT(packed->summary.bshdPairs == std::ssize(bshdPairs));
      }

      // The one exception: padding, whose vector alone is zero, predicts a short row's first
      // target.
      const auto extra = std::erase_if(bshdPairs, [](const Pair& pair) { return pair.first == 0; });
      RC_ASSERT(static_cast<int64_t>(extra) == shortRowsOpeningWithATarget(batch));
      RC_ASSERT(bshdPairs == pairsOfThd(thd));
      exceptions += static_cast<int64_t>(extra);
    }));
    QVERIFY(exceptions > 0);
  }

  void cpRanksPartitionTheBatch() {
    QVERIFY(rc::check([] {
      PackCase batch = PackCase::generate();
      batch.cp = *rc::gen::inRange<int64_t>(2, 5);
      Device& device = **rc::gen::elementOf(allDevices());
      const ReferenceLayout whole = referenceThd(batch);

      std::multiset<int64_t> taken;
      for (int64_t rank = 0; rank < batch.cp; ++rank) {
        const PackedTensors shard =
            packCase(device, batch, batch.geometryFlags() + " --cp-rank " + std::to_string(rank));
        const Ints slots = intsOf(tensorIn(shard.tensors, "cp_index"));
        RC_ASSERT(slots == referenceRankSlots(whole.offsets, batch.cp, rank));
        RC_ASSERT(slots.size() * batch.cp == whole.ids.size());
        assertTensorsAre(shard, whole.gathered(slots));
        RC_ASSERT(intsOf(tensorIn(shard.tensors, "position_ids")) ==
                  whole.gathered(slots).positions);
        RC_ASSERT(intsOf(tensorIn(shard.tensors, "cu_seqlens")) == whole.offsets);
        taken.insert(slots.begin(), slots.end());
      }
      RC_ASSERT(taken.size() == whole.ids.size());
      int64_t next = 0;
      for (const int64_t slot : taken) {
        RC_ASSERT(slot == next);
        ++next;
      }
    }));
  }

  void theViewLinksSlotsAndTokensBothWays() {
    QVERIFY(rc::check([] {
      const PackCase batch = PackCase::generate();
      const bool thd = *rc::gen::arbitrary<bool>();
      const Context context = contextOn(**rc::gen::elementOf(allDevices()));
      const ReferenceLayout expected = thd ? referenceThd(batch) : referenceBshd(batch);
      const BatchView view = packing::packForView(
          context, batch.toBatch(thd ? batch.geometryFlags() : "--layout bshd"));
      RC_ASSERT(toVector(view.labels) == expected.labels);

      int64_t predictions = 0;
      for (int64_t slot = 0; slot < view.slotCount(); ++slot) {
        assertSlotIsDescribed(view, expected, slot);
        predictions += view.predictedSlot(slot) ? 1 : 0;
      }
      RC_ASSERT(predictions == view.packed->summary.pairs());

      const IndexRange slots = anyRangeBelow(view.slotCount());
      Ints tokens(expected.tokens.begin() + slots.begin, expected.tokens.begin() + slots.end);
      std::erase(tokens, -1);
      RC_ASSERT(view.tokensOfSlots(slots) ==
                (tokens.empty() ? IndexRange() : IndexRange{tokens.front(), tokens.back() + 1}));
    }));
  }

  void theViewKnowsEachSlotsRank() {
    QVERIFY(rc::check([] {
      PackCase batch = PackCase::generate();
      batch.cp = *rc::gen::inRange<int64_t>(2, 6);
      const packing::PackSummary summary =
          packing::summarisePack(strictContext(), batch.toBatch(batch.geometryFlags()));
      const CpSplit split{.cp = batch.cp, .pieces = summary.offsets};
      const IndexRange range = anyRangeBelow(summary.slotCount());

      std::set<int64_t> ranksInRange;
      for (int64_t rank = 0; rank < batch.cp; ++rank) {
        int64_t local = 0;
        for (const int64_t slot : referenceRankSlots(toVector(summary.offsets), batch.cp, rank)) {
          const CpChunk chunk = chunkAt(split, slot);
          RC_ASSERT(chunk.rank == rank);
          RC_ASSERT(chunk.firstLocalSlot + slot - chunk.slots.begin == local);
          ++local;
          if (range.contains(slot)) {
            ranksInRange.insert(rank);
          }
        }
      }
      RC_ASSERT(ranksOf(split, range) ==
                (IndexRange{*ranksInRange.begin(), *ranksInRange.rbegin() + 1}));
    }));
  }

  void searchFindsEachRunOnce() {
    const intake::Batch batch =
        batchOf(R"({"input_ids": [[5, 6, 9, 5], [6, 5, 6, 5]], "replacement_lens": [3]})",
                "--placeholder-id 9");
    for (Device* device : allDevices()) {
      const Context context = contextOn(*device);
      const BatchView view = packing::packForView(context, batch);
      QCOMPARE(toVector(searchIds(context, view, {5})), (Ints{0, 5, 7, 9}));
      QCOMPARE(toVector(searchIds(context, view, {5, 6})), (Ints{0, 5, 7}));
      QCOMPARE(toVector(searchIds(context, view, {9})), Ints{2});
      QCOMPARE(toVector(searchIds(context, view, {4})), Ints{});
    }
  }
};

BATCHSCOPE_SUITE(PackPropertiesTest);

}  // namespace
}  // namespace batchscope::test

#include "pack_properties_test.moc"
