#include "app/gui/document/job_runner.h"

#include <latch>
#include <random>

#include <QSignalSpy>

#include "engine/core/options.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Work that ends only when it is cancelled.
auto endlessWork(std::latch& started) {
  return [&started](const Context& context) -> QString {
    started.count_down();
    while (true) {
      context.progress.report("Waiting", 0.5);
      std::this_thread::yield();
    }
  };
}

auto workThatGives(const QString& result) {
  return [result](const Context&) { return result; };
}

class JobRunnerTest : public QObject {
  Q_OBJECT

  std::function<void(const QString&)> logger() {
    return [this](const QString& text) { log_ << text; };
  }

  QStringList log_;

 private Q_SLOTS:

  void init() { log_.clear(); }

  void onlyTheNewestJobOfATagIsDelivered() {
    std::latch started(1);
    gui::JobRunner jobs;
    jobs.submit("a", endlessWork(started), logger(), logger());
    started.wait();
    jobs.submit("b", workThatGives("other"), logger(), logger());
    jobs.submit("a", workThatGives("queued"), logger(), logger());
    jobs.submit("a", workThatGives("newest"), logger(), logger());
    QTRY_VERIFY(!jobs.isBusy());
    QCOMPARE(log_, (QStringList{"other", "newest"}));
  }

  void aFinishedJobMayStillGoStale() {
    std::latch started(1);
    gui::JobRunner jobs;
    jobs.submit("a", workThatGives("stale"), logger(), logger());
    jobs.submit("b", endlessWork(started), logger(), logger());
    started.wait();
    jobs.drop("b");
    jobs.submit("a", workThatGives("fresh"), logger(), logger());
    QTRY_VERIFY(!jobs.isBusy());
    QCOMPARE(log_, QStringList{"fresh"});
  }

  void progressArrivesAndCancelSaysSo() {
    std::latch started(1);
    gui::JobRunner jobs;
    QSignalSpy progress(&jobs, &gui::JobRunner::progressed);
    jobs.submit("a", endlessWork(started), logger(), logger());
    QVERIFY(progress.wait());
    QCOMPARE(progress.front(), (QVariantList{"Waiting", 0.5}));
    jobs.cancelAll();
    QVERIFY(!jobs.isBusy());
    QCOMPARE(log_, QStringList{"Cancelled."});
  }

  void anErrorBecomesAMessage() {
    gui::JobRunner jobs;
    jobs.submit(
        "a", [](const Context&) -> QString { fail("no {}", "good"); }, [](const QString&) {},
        logger());
    QTRY_COMPARE(log_, QStringList{"no good"});
  }

  /// Mostly for ThreadSanitizer, which sees only the races that are run.
  void eachJobEndsOnceAtMostAmidAnyCalls() {
    constexpr int jobCount = 3000;
    // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc*): every run is the same.
    std::mt19937 random(jobCount);
    std::vector<int> endings(jobCount);
    gui::JobRunner jobs;
    const auto submit = [&](const std::string& tag, int job) {
      jobs.submit(
          tag,
          [job](const Context& context) {
            for (int step = 0; step < job % 20; ++step) {
              context.progress.report("Working", step / 20.0);
            }
            return job % 7 == 3 ? throw Error("refused") : job;
          },
          [&endings](int done) { ++endings[done]; },
          [&endings, job](const QString& /*message*/) { ++endings[job]; });
    };
    for (int job = 0; job < jobCount - 1; ++job) {
      submit(std::to_string(random() % 8), job);
      const auto choice = random() % 40;
      if (choice == 0) {
        jobs.cancelAll();
      } else if (choice < 4) {
        jobs.drop(std::to_string(random() % 8));
      } else if (choice < 6) {
        jobs.setSession(
            session::Session(Settings().setText(options::device, choice == 4 ? "cpu" : "strict")));
      } else if (choice < 25) {
        std::this_thread::yield();
        QCoreApplication::processEvents();
      }
    }
    submit("last", jobCount - 1);
    QTRY_VERIFY(!jobs.isBusy());
    QCOMPARE(std::ranges::max(endings), 1);
    QCOMPARE(endings.back(), 1);
  }

  void theRunnerCanGoWhileAJobRuns() {
    std::latch started(1);
    {
      gui::JobRunner jobs;
      jobs.submit("a", endlessWork(started), logger(), logger());
      started.wait();
    }
    QCoreApplication::processEvents();
    QCOMPARE(log_, QStringList());
  }
};

BATCHSCOPE_SUITE(JobRunnerTest);

}  // namespace
}  // namespace batchscope::test

#include "job_runner_test.moc"
