#include <functional>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "engine/audit/summary.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using Edit = std::function<void(audit::Record& record, int64_t step, int64_t rank)>;

audit::Record soundRecord(std::string file, uint64_t digest) {
  return {.file = std::move(file),
          .figures = {.sequences = 4, .tokens = 1000, .trained = 500, .padding = 100},
          .traits = Traits{digest, 1000, "causal", "answers"}};
}

/// Judges a run whose dumps are all alike but for their samples, and for what `edit` changes.
std::vector<Finding> judgedRun(int64_t steps, int64_t ranks, const Edit& edit,
                               std::string_view flagWords = {}) {
  audit::Summary summary;
  for (int64_t step = 1; step <= steps; ++step) {
    for (int64_t rank = 0; rank < ranks; ++rank) {
      audit::Record record =
          soundRecord(fmt::format("step_{}_rank_{}.pt", step, rank), 1000 * step + rank);
      edit(record, step, rank);
      summary.add(record);
    }
  }
  summary.finish(flags(flagWords), true);
  return summary.tally().findingsAcrossFiles();
}

Traits& traitsIn(audit::Record& record) {
  return record.traits ? *record.traits : record.traits.emplace();
}

/// Returns the first sentence of each message.
QString gistOf(const std::vector<Finding>& findings) {
  QStringList parts;
  for (const Finding& finding : findings) {
    parts << QString::fromStdString(finding.message).section(". ", 0, 0);
  }
  return parts.join("; ");
}

/// Step i + 1 holds the batch `batches[i]`.
Edit holding(const Ints& batches) {
  return [batches](audit::Record& record, int64_t step, int64_t rank) {
    traitsIn(record).digest = 1000 * batches[step - 1] + rank;
  };
}

QString repeatsIn(const Ints& batches) {
  return gistOf(judgedRun(std::ssize(batches), 2, holding(batches)));
}

class AcrossStepsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void repeatsAreToldByTheirSteps() {
    QCOMPARE(repeatsIn({1, 2, 3, 4, 5, 6}), "");
    QCOMPARE(repeatsIn({1, 2, 3, 4, 5, 6, 1, 2, 3}), "steps 7 to 9 repeat 1 to 3");
    QCOMPARE(repeatsIn({1, 1, 1, 1}), "steps 2 to 4 repeat step 1");
    QCOMPARE(repeatsIn({1, 2, 1, 2, 1, 2}), "steps 3 to 6 repeat 1 to 2");
    QCOMPARE(repeatsIn({1, 2, 3, 3, 4, 5, 1, 2}),
             "step 4 repeats step 3, steps 7 to 8 repeat 1 to 2");
    const Finding finding = judgedRun(4, 1, holding({1, 2, 1, 2})).at(0);
    QCOMPARE(finding.step, 3);
    QVERIFY(finding.message.ends_with("A new epoch without shuffling looks the same"));
    QVERIFY(judgedRun(4, 1, holding({1, 2, 1, 2}), "--ignore batch-repeated").empty());
  }

  void oneRankThatStartsAgainIsNamed() {
    QCOMPARE(gistOf(judgedRun(9, 4,
                              [](audit::Record& record, int64_t step, int64_t rank) {
                                if (rank == 2 && step > 5) {
                                  traitsIn(record).digest = 1000 * (step - 5) + rank;
                                }
                              })),
             "steps 6 to 9 repeat 1 to 4 on rank 2");
  }

  void whatRightlyComesAgainIsQuiet() {
    // The second epoch has the same packed rows, shuffled among the steps and the ranks.
    for (int64_t seed = 0; seed < 20; ++seed) {
      const int64_t ranks = 1 + seed % 2;
      Ints rows(400);
      std::iota(rows.begin(), rows.begin() + 200, 1);
      std::iota(rows.begin() + 200, rows.end(), 1);
      std::shuffle(rows.begin() + 200, rows.end(), std::mt19937_64(seed));
      QCOMPARE(gistOf(judgedRun(400 / ranks, ranks,
                                [&](audit::Record& record, int64_t step, int64_t rank) {
                                  traitsIn(record).digest =
                                      std::mt19937_64(rows[(step - 1) * ranks + rank])();
                                })),
               "");
    }
    for (const Edit& edit : std::vector<Edit>{
             [](audit::Record& record, int64_t, int64_t) { traitsIn(record) = {1, 1, "rollout"}; },
             [](audit::Record& record, int64_t, int64_t) { traitsIn(record).digest.reset(); },
             [](audit::Record& record, int64_t, int64_t) {
               record = soundRecord("eval/" + record.file, 1);
             },
             [](audit::Record& record, int64_t step, int64_t) {
               record.figures = {1, 250, 125, 25};
               traitsIn(record).digest = step == 6 ? 2 : step;
             }}) {
      QCOMPARE(gistOf(judgedRun(8, 1, edit)), "");
    }
  }

  void epochsThatCountTheirStepsAfreshAreOneRun() {
    QCOMPARE(gistOf(judgedRun(8, 1,
                              [](audit::Record& record, int64_t step, int64_t) {
                                record = soundRecord(fmt::format("epoch_{}/step_{}.pt",
                                                                 (step - 1) / 4, (step - 1) % 4),
                                                     1 + step % 4);
                              })),
             "steps 0 to 3 of epoch 1 repeat 0 to 3 of epoch 0");
  }

  void runsInOneFolderAreJudgedApart() {
    audit::Summary summary;
    for (int64_t step = 1; step <= 20; ++step) {
      audit::Record record = soundRecord(fmt::format("a/step_{}.pt", step), step);
      summary.add(record);
      if (step <= 10) {
        record = soundRecord(fmt::format("b/step_{}.pt", step), 1 + (step - 1) % 5);
        record.figures.trained = 1000;
        summary.add(record);
      }
    }
    summary.finish({}, true);
    QCOMPARE(gistOf(summary.tally().findingsAcrossFiles()),
             "in b/step_*, steps 6 to 10 repeat 1 to 5");
  }

  void aLastingChangeIsNamedWithItsStep() {
    using Change = std::function<void(audit::Record&)>;
    for (const auto& [cause, change] : std::vector<std::pair<std::string, Change>>{
             {"trained", [](audit::Record& record) { record.figures.trained = 980; }},
             {"policy", [](audit::Record& record) { traitsIn(record).policy = "whole"; }},
             {"policy", [](audit::Record& record) { traitsIn(record).policy = "last"; }},
             {"lengths", [](audit::Record& record) { record.figures.sequences = 16; }},
             {"padding", [](audit::Record& record) { record.figures.padding = 900; }}}) {
      for (const int64_t steps : {40, 5000}) {
        std::mt19937_64 random(steps);
        const std::vector<Finding> findings =
            judgedRun(steps, 2, [&, &apply = change](audit::Record& record, int64_t step, int64_t) {
              record.figures.trained = 400 + random() % 200;
              if (step > steps - 10) {
                apply(record);
              }
            });
        QCOMPARE(findings.size(), 1);
        QCOMPARE(findings[0].cause, cause);
        QCOMPARE(findings[0].step, steps - 9);
      }
    }
  }

  void aSteadyDecayShowsInSixSteps() {
    const Ints trained{950, 820, 450, 200, 90, 0};
    QCOMPARE(gistOf(judgedRun(6, 1,
                              [&](audit::Record& record, int64_t step, int64_t) {
                                record.figures.trained = trained[step - 1];
                              })),
             "from step 4 on, the trained share of the tokens is 10%, where it was 74% before");
  }

  void noiseSpikesSawteethAndEpisodesAreNoDrift() {
    for (uint64_t seed = 0; seed < 300; ++seed) {
      std::mt19937_64 random(seed);
      const Edit noise = [&random](audit::Record& record, int64_t, int64_t) {
        const auto tokens = static_cast<int64_t>(100 + random() % 1900);
        record.figures = {2, tokens, tokens * static_cast<int64_t>(20 + random() % 60) / 100,
                          2000 - tokens};
      };
      QCOMPARE(gistOf(judgedRun(6 + static_cast<int64_t>(seed) % 60, 1, noise)), "");
    }
    const auto withSequences = [](const std::function<int64_t(int64_t)>& countAt) {
      return gistOf(judgedRun(300, 1, [&](audit::Record& record, int64_t step, int64_t) {
        record.figures.sequences = countAt(step);
      }));
    };
    QCOMPARE(withSequences([](int64_t step) { return step == 300 ? 400 : 4; }), "");
    QCOMPARE(withSequences([](int64_t step) { return 1 + (step - 1) % 50; }), "");
    QCOMPARE(withSequences([](int64_t step) { return step > 100 && step < 250 ? 40 : 4; }), "");
  }

  void rolloutsAndStepsSortedByLengthDriftWithOnlyANote() {
    QCOMPARE(judgedRun(20, 1,
                       [](audit::Record& record, int64_t step, int64_t) {
                         record.figures.sequences = step * step;
                       })
                 .at(0)
                 .severity,
             Severity::Info);
    QCOMPARE(judgedRun(20, 1,
                       [](audit::Record& record, int64_t step, int64_t) {
                         traitsIn(record).task = "rollout";
                         record.figures.sequences = step > 10 ? 2 : 8;
                       })
                 .at(0)
                 .severity,
             Severity::Info);
  }

  void imbalanceIsTheShareThatRanksWait() {
    // Of four ranks, three wait for 2,000 pairs each: 6,000 of 12,000.
    const std::vector<Finding> findings =
        judgedRun(3, 4, [](audit::Record& record, int64_t step, int64_t rank) {
          traitsIn(record).attention = rank == step ? 3000 : 1000;
        });
    QCOMPARE(findings.at(0).severity, Severity::Info);
    QCOMPARE(gistOf(findings),
             "ranks spend 50% of the attention work waiting for the slowest; most in step 1, where "
             "rank 1 has 2.0 times the mean");
  }
};

BATCHSCOPE_SUITE(AcrossStepsTest);

}  // namespace
}  // namespace batchscope::test

#include "across_steps_test.moc"
