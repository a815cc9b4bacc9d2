#include "engine/audit/checker.h"

#include <atomic>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "engine/audit/declarations.h"
#include "engine/audit/habits.h"
#include "engine/check/check.h"

namespace batchscope::audit {
namespace {

/// Keeps the first exception until the pipeline has drained. If an exception left a stage, oneTBB
/// would cancel the kernels of the other files midway, without telling their callers.
class FirstFailure {
 public:
  bool hasHappened() const { return hasHappened_; }

  template <class Work>
  void guard(const Work& work) {
    try {
      if (!hasHappened_) {
        work();
      }
    } catch (...) {
      if (!hasHappened_.exchange(true)) {
        exception_ = std::current_exception();
      }
    }
  }

  void rethrow() const {
    if (exception_) {
      std::rethrow_exception(exception_);
    }
  }

 private:
  std::atomic<bool> hasHappened_ = false;
  std::exception_ptr exception_;
};

}  // namespace

struct Checker::Workers {
  explicit Workers(const session::Session& session)
      : settings(session.settings()),
        count(static_cast<int>(session.settings()
                                   .integerIfAny(jobsOption)
                                   .value_or(tbb::this_task_arena::max_concurrency()))),
        arena(count),
        sessions([session] { return session.withOwnDevice(); }) {
    // More jobs than cores pay where the time goes in waiting for a file server.
    if (count > tbb::this_task_arena::max_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
  }

  /// Returns a loop that keeps the first exception of its work in `failure`, and throws Cancelled.
  ForEach loopFor(const Progress& progress, FirstFailure& failure) {
    return [this, &progress, &failure](size_t items, const IndexedWork& work) {
      tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(size_t{0}, items, [&](size_t index) {
          // Without isolation, a thread that waits for its kernel would start on another file, and
          // hold both in memory.
          tbb::this_task_arena::isolate(
              [&] { failure.guard([&] { workOn(index, work, progress, failure); }); });
        });
      });
      if (failure.hasHappened()) {
        throw Cancelled();
      }
    };
  }

  void workOn(size_t index, const IndexedWork& work, const Progress& progress,
              const FirstFailure& failure) {
    Progress own([&](std::string_view /*stage*/, double /*share*/) {
      if (progress.cancelled() || failure.hasHappened()) {
        throw Cancelled();
      }
    });
    own.report({}, 0);
    const session::Session& session = sessions.local();
    session.run(own, [&](const Context& context) { work(index, context, session); });
  }

  Settings settings;
  int count;
  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
  tbb::enumerable_thread_specific<session::Session> sessions;
};

Checker::Checker(const session::Session& session, Progress& progress)
    : workers_(std::make_unique<Workers>(session)), tokenizer_(session.tokenizer(progress)) {
  // Like the tokenizer, the settings and the device are tried once here. Otherwise each dump would
  // fail on them, and count as unreadable.
  requireSoundSettings(session.settings());
  deviceDescription();
}

Checker::~Checker() = default;

void Checker::checkAll(const RunNames& names, const Next& next, const Take& take,
                       const Progress& progress) {
  using Paths = std::vector<std::string>;
  // Steps that wait for a slow one before them hold only their lines, so many of them may wait.
  constexpr size_t stepsPerWorker = 16;
  FirstFailure failure;

  const ForEach forEach = workers_->loopFor(progress, failure);

  const auto fetch = [&](tbb::flow_control& flow) {
    Paths paths;
    failure.guard([&] { paths = next(); });
    if (paths.empty()) {
      flow.stop();
    }
    return paths;
  };
  const auto check = [&](const Paths& paths) {
    CheckedStep checked;
    failure.guard([&] { checked = checkStep(paths, names, workers_->settings, forEach); });
    return checked;
  };
  const auto deliver = [&](CheckedStep checked) {
    failure.guard([&] { take(std::move(checked)); });
  };

  workers_->arena.execute([&] {
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(stepsPerWorker * workers_->count,
                           tbb::make_filter<void, Paths>(Mode::serial_in_order, fetch) &
                               tbb::make_filter<Paths, CheckedStep>(Mode::parallel, check) &
                               tbb::make_filter<CheckedStep, void>(Mode::serial_in_order, deliver));
  });
  failure.rethrow();
}

RunNames Checker::learnFrom(const StepList& steps, const Progress& progress) {
  FirstFailure failure;
  RunNames names;
  workers_->arena.execute([&] {
    failure.guard([&] { names = learnHabits(steps, workers_->loopFor(progress, failure)); });
  });
  failure.rethrow();
  return names;
}

std::string Checker::deviceDescription() {
  return workers_->arena.execute([this] { return workers_->sessions.local().deviceDescription(); });
}

std::optional<std::string> Checker::takeNotice() {
  std::optional<std::string> notice;
  for (const session::Session& session : workers_->sessions) {
    notice = std::max(notice, session.takeNotice());
  }
  return notice;
}

}  // namespace batchscope::audit
