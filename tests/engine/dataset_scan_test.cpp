#include <random>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/dataset/summary.h"
#include "engine/scan/row_listing.h"
#include "engine/scan/row_queries.h"
#include "tests/support/checking.h"
#include "tests/support/dataset_case.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

DatasetRows chatRows(const ToyModel& model, int64_t count, bool trainsWhole = false) {
  DatasetRows rows(count);
  for (int64_t row = 0; row < count; ++row) {
    rows[row] = chatRow(model, numberedChat(row, trainsWhole));
  }
  return rows;
}

void spoilAtRandom(DatasetRows& rows, int64_t stop) {
  DatasetRow& row = rows[anyBetween(0, std::ssize(rows) - 1)];
  Ints& ids = row["input_ids"];
  Ints& labels = row["labels"];
  if (ids.empty() || labels.size() != ids.size()) {
    return;
  }
  const int64_t slot = anyBetween(0, std::ssize(ids) - 1);
  const std::vector<std::function<void()>> faults{
      [&] { labels = ids; },
      [&] { std::ranges::fill(labels, -100); },
      [&] { std::ranges::replace(labels, stop, int64_t{-100}); },
      [&] { std::ranges::rotate(labels, labels.begin() + 1); },
      [&] { labels[slot] = anyBetween(-101, 400); },
      [&] { ids[slot] = anyBetween(-1, 400); },
      [&] { labels.pop_back(); },
      [&] { row = rows.front(); },
      [&] {
        ids.resize(slot);
        labels.resize(slot);
      }};
  anyOf(faults)();
}

scan::RowProfile anyProfile() {
  scan::RowProfile profile;
  std::mt19937_64 random(anyBetween(0, 1000));
  for (int64_t rows = anyOf(Ints{0, 1, 63, 64, 65, 200, 4200}); rows > 0; --rows) {
    profile.lengths.push_back(static_cast<int32_t>(random() % 20) - 1);
    profile.trained.push_back(std::max(profile.lengths.back(), 0) / 2);
    profile.marks.push_back(random() % 50 == 0 ? uint64_t{1} << random() % 4 : 0);
  }
  return profile;
}

class DatasetScanTest : public QObject {
  Q_OBJECT

  std::string write(const DatasetRows& rows) const {
    return scratch_.write("rows.jsonl", jsonLinesOf(rows));
  }

  std::string withModel(const std::string& flagWords = {}) const {
    return fmt::format("--tokenizer {} {}", model_.folder(), flagWords);
  }

  BatchReport reportOnRows(const DatasetRows& rows, const std::string& flagWords = {}) const {
    return scanOf(write(rows), flagWords).splits.front().report;
  }

  Scratch scratch_;
  ToyModel model_{chatMlModel()};

 private Q_SLOTS:

  void theResultDependsOnNeitherChunksNorThreadsNorDevice() {
    QVERIFY(rc::check([this] {
      DatasetRows rows = chatRows(model_, anyBetween(1, 30), oneIn(4));
      for (int64_t faults = anyBetween(0, 8); faults > 0; --faults) {
        spoilAtRandom(rows, model_.idOf("<|im_end|>"));
      }
      const std::string path = write(rows);
      const std::string limit = oneIn(3) ? fmt::format("--max-length {}", anyBetween(5, 60)) : "";
      const std::string flagWords = oneIn(4) ? limit : withModel(limit);
      RC_LOG() << jsonLinesOf(rows) << flagWords;
      const scan::Pace pace{static_cast<int>(anyBetween(1, 3)), anyOf(Ints{1, 40, 300})};
      RC_ASSERT(scanOf(path, flagWords + (oneIn(40) ? " --device strict" : ""), {.pace = pace})
                    .report()
                    .toJson() == scanOf(path, flagWords).report().toJson());
    }));
  }

  void theFiguresAreThoseOfAllRows() {
    const auto summary = reportOnRows(soundRows(100)).summary<dataset::Summary>();
    QCOMPARE(summary->rows, 100);
    QCOMPARE(summary->tokens, 1200);
    QCOMPARE(summary->trained, 900);
    QCOMPARE((Ints{summary->lengthAt(0), summary->lengthAt(0.2), summary->lengthAt(0.21),
                   summary->lengthAt(1)}),
             (Ints{10, 10, 11, 14}));
  }

  /// The row lies far beyond those that settle the conventions.
  void oneRowThatTrainsItsQuestionIsFound() {
    const std::string sound = jsonLinesOf({chatRow(model_, numberedChat(1))});
    std::string text;
    for (int row = 0; row < 60'000; ++row) {
      text += sound;
    }
    text += jsonLinesOf({chatRow(model_, numberedChat(2, true))}) + sound;
    const BatchReport report =
        scanOf(scratch_.write("many.jsonl", text), withModel("--ignore duplicates"))
            .splits[0]
            .report;
    QVERIFY(report.summary<dataset::Summary>()->tokens > int64_t{1} << 20U);
    QCOMPARE(report.findings.size(), 1);
    QCOMPARE(report.findings[0].rule->id, "chat.prompt-trained");
    QCOMPARE(report.findings[0].firstRows, Ints{60'000});
  }

  void thePolicyIsThatOfTheWholeDataset() {
    DatasetRows rows = chatRows(model_, 60, true);
    QCOMPARE(findingsInDataset(write(rows), withModel()), "");
    rows[0] = chatRow(model_, numberedChat(0));
    const BatchReport report = reportOnRows(rows, withModel());
    QCOMPARE(causesOf(report), "W answer-untrained:prompt");
    QCOMPARE(report.findings[0].firstRows, Ints{0});
  }

  void aFindingCountsItsRowsAndNamesTheFirst() {
    DatasetRows rows = soundRows(200);
    for (int64_t row = 5; row < 200; row += 10) {
      rows[row]["labels"][4] = -7;
      rows[row]["labels"][6] = -7;
    }
    const Finding finding = reportOnRows(rows).findings.at(0);
    QCOMPARE(outlineOf({finding}), "E label-range labels 5:4 x40");
    QCOMPARE(finding.rowCount, 20);
    QCOMPARE(finding.firstRows, (Ints{5, 15, 25, 35, 45, 55, 65, 75, 85, 95}));
    QCOMPARE(findingsInDataset(write(rows), "--rows 100:120"), "E label-range labels 105:4 x4");
    VERIFY_REFUSED(scanOf(write(rows), "--rows 200:"), "200 rows");
    VERIFY_REFUSED(scanOf(write(rows), "--rows 7:3"), "A < B");
  }

  void rowsDoNotLeakIntoEachOther() {
    DatasetRows rows = soundRows(10);
    for (DatasetRow& row : rows) {
      row["labels"] = row["input_ids"];
    }
    QCOMPARE(findingsInDataset(write(rows)), "");
  }

  void duplicatesAreANoteUntilHalfOfAllAre() {
    DatasetRows rows = soundRows(10);
    rows.push_back(rows[3]);
    QCOMPARE(findingsInDataset(write(rows)), "I duplicates");
    QVERIFY(reportOnRows(rows).findings[0].message.ends_with("row 10 repeats row 3"));
    const std::string once = jsonLinesOf(soundRows(10));
    QCOMPARE(findingsInDataset(scratch_.write("twice.jsonl", once + once)), "W duplicates x10");
  }

  void shortSamplesAndOtherTurnsAreNoDuplicates() {
    DatasetRows rows{soundRow(1, 7), soundRow(1, 7), soundRow(2), soundRow(2)};
    rows[3]["labels"][3] = -100;
    QCOMPARE(findingsInDataset(write(rows)), "");
  }

  void labelsThatAreCutWrongInAllRowsAreNoClassifiers() {
    DatasetRows rows = soundRows(20);
    for (DatasetRow& row : rows) {
      row["labels"].pop_back();
    }
    QCOMPARE(findingsInDataset(write(rows)), "E unusable x20");
  }

  void aColumnThatTheFirstRowsLackIsNotPassedOver() {
    const Ints packed{0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5};
    const Ints padded{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0};
    for (const auto& [name, idle, telling] : std::vector<std::tuple<std::string, Ints, Ints>>{
             {"attention_mask", Ints(12, 1), padded},
             {"loss_mask", {0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1}, padded},
             {"position_ids", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, packed},
             {"seq_idx", Ints(12, 0), {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1}},
             {"seq_lengths", {12}, {6, 6}}}) {
      const Scratch scratch;
      DatasetRows rows = soundRows(5000);
      rows.push_back(soundRow(5000));
      rows.back()[name] = idle;
      QCOMPARE(findingsInDataset(scratch.write("idle.jsonl", jsonLinesOf(rows))), "");
      rows.back()[name] = telling;
      QCOMPARE(findingsInDataset(scratch.write("telling.jsonl", jsonLinesOf(rows))), "E unusable");
    }
  }

  void thePositionsOfALaterFileAreJudged() {
    const Scratch scratch;
    scratch.write("rows/a.jsonl", jsonLinesOf(soundRows(50)));
    DatasetRow row = soundRow(50);
    row["position_ids"] = {0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5};
    scratch.write("rows/b.jsonl", jsonLinesOf({row}));
    QCOMPARE(findingsInDataset(scratch.path("rows")), "E label-leak labels 50:6");
    row["labels"][6] = -100;
    scratch.write("rows/b.jsonl", jsonLinesOf({row}));
    QCOMPARE(findingsInDataset(scratch.path("rows")), "");
  }

  void torchtunesMaskHidesNothing() {
    DatasetRow row = soundRow(1, 6);
    row["tokens"] = row.extract("input_ids").mapped();
    row["mask"] = {1, 1, 1, 0, 0, 0};
    QCOMPARE(findingsInDataset(write({row}), "--trainer torchtune"), "");
  }

  void oneInputWithSeveralTargetsIsNoDuplicate() {
    DatasetRows rows(4, soundRow(1));
    for (int64_t row = 0; row < 4; ++row) {
      rows[row]["labels"] = {20 + row, 1};
    }
    QCOMPARE(findingsInDataset(write(rows)), "I labels-not-aligned labels");
  }

  void aRepeatIsFoundExactlyFromItsLimitsOn() {
    QVERIFY(rc::check([this] {
      const int64_t phrase = anyBetween(1, 18);
      const int64_t length = oneIn(2) ? anyBetween(126, 129) : anyBetween(60, 400);
      const int64_t start = anyBetween(3, 140);
      Ints ids(start + length + anyBetween(0, 70));
      for (int64_t slot = 0; slot < std::ssize(ids); ++slot) {
        ids[slot] =
            slot >= start && slot < start + length ? 10 + (slot - start) % phrase : 100 + slot;
      }
      const std::string path =
          write({soundRow(1, anyBetween(5, 70)), {{"input_ids", ids}, {"labels", ids}}});
      RC_ASSERT(
          findingsInDataset(path, oneIn(20) ? "--device strict" : "").toStdString() ==
          (phrase <= 16 && length >= 128 ? fmt::format("I repetition input_ids 1:{}", start) : ""));
    }));
  }

  void aCutIsCountedAsALoopCountsIt() {
    QVERIFY(rc::check([this] {
      constexpr int64_t eos = 2;
      const int64_t limit = anyBetween(2, 30);
      DatasetRows rows(anyBetween(1, 8));
      int64_t cutRows = 0;
      int64_t emptied = 0;
      for (int64_t index = 0; index < std::ssize(rows); ++index) {
        const int64_t prompt = anyBetween(3, 15);
        const int64_t length = prompt + anyBetween(2, 15);
        DatasetRow& row = rows[index] = soundRow(index, length);
        std::fill_n(row["labels"].begin(), prompt, -100);
        row["input_ids"].back() = row["labels"].back() = eos;
        cutRows += length > limit ? 1 : 0;
        emptied += prompt >= limit ? 1 : 0;
      }
      const std::vector<Finding> findings =
          reportOnRows(rows, fmt::format("--eos-id {} --max-length {} --device {}", eos, limit,
                                         oneIn(20) ? "strict" : "cpu"))
              .findings;
      RC_ASSERT(std::ssize(findings) == int64_t{cutRows > 0} + int64_t{emptied > 0});
      for (const Finding& finding : findings) {
        RC_LOG() << finding.message;
        RC_ASSERT(finding.count == (finding.cause.empty() ? cutRows : emptied));
        RC_ASSERT(!finding.cause.empty() ||
                  finding.message.find(fmt::format("{}, and {}", counted(cutRows, "answer"),
                                                   counted(cutRows, "stop token"))) !=
                      std::string::npos);
      }
    }));
  }

  void aSearchFindsTextWithinOneRowOnly() {
    const scan::SharedSplit split =
        openedDataset(write(chatRows(model_, 30)), withModel()).splits.front();
    Progress progress;
    QCOMPARE(findRowsWithText(*split, {0, 30}, "is 2", progress).size(), 11);
    QCOMPARE(findRowsWithText(*split, {0, 30}, "Say 17.", progress), Ints{17});
    QCOMPARE(findRowsWithText(*split, {0, 30}, "\n<|im_start|>user", progress), Ints{});
  }

  void anOverviewSumsAsALoopDoes() {
    QVERIFY(rc::check([] {
      const auto profile = std::make_shared<const scan::RowProfile>(anyProfile());
      const int64_t begin = anyBetween(0, profile->count());
      const int64_t end = anyBetween(begin, profile->count());
      int64_t tokens = 0;
      uint64_t marks = 0;
      for (int64_t row = begin; row < end; ++row) {
        tokens += std::max(profile->lengths[row], 0);
        marks |= profile->lengths[row] >= 0 ? profile->marks[row] : 0;
      }
      const scan::RowSums sums = scan::RowOverview(profile).sumsOf({begin, end});
      RC_ASSERT(sums.tokens == tokens);
      RC_ASSERT(sums.marks == marks);
    }));
  }

  void aListingIsFilteredAndSortedStably() {
    QVERIFY(rc::check([] {
      const scan::RowProfile profile = anyProfile();
      const scan::RowQuery query{.marks = static_cast<uint64_t>(anyBetween(0, 3)),
                                 .order = scan::RowOrder::Length,
                                 .isFalling = oneIn(2)};
      std::vector<int32_t> expected;
      for (int32_t row = 0; row < profile.count(); ++row) {
        if (profile.lengths[row] >= 0 &&
            (query.marks == 0 || (profile.marks[row] & query.marks) != 0)) {
          expected.push_back(row);
        }
      }
      std::ranges::stable_sort(expected, {}, [&](int32_t row) {
        return query.isFalling ? -profile.lengths[row] : profile.lengths[row];
      });
      RC_ASSERT(listRows(profile, query) == expected);
    }));
  }
};

BATCHSCOPE_SUITE(DatasetScanTest);

}  // namespace
}  // namespace batchscope::test

#include "dataset_scan_test.moc"
