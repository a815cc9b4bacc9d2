#include "engine/audit/checker.h"

#include <atomic>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "engine/audit/declarations.h"
#include "engine/audit/file_check.h"
#include "engine/audit/report_lines.h"
#include "engine/check/check.h"

namespace batchscope::audit {
namespace {

/// An exception that left a stage would have oneTBB cancel the kernels of the other files midway,
/// without telling them. So the first one is kept until the pipeline has drained.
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
      : count(static_cast<int>(session.settings()
                                   .integerIfAny(jobsOption)
                                   .value_or(tbb::this_task_arena::max_concurrency()))),
        arena(count),
        sessions([session] { return session.withOwnDevice(); }) {
    // More jobs than cores pay where the time goes in waiting for a file server.
    if (count > tbb::this_task_arena::max_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
  }

  int count;
  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
  tbb::enumerable_thread_specific<session::Session> sessions;
};

Checker::Checker(const session::Session& session, Progress& progress)
    : workers_(std::make_unique<Workers>(session)), tokenizer_(session.tokenizer(progress)) {
  // Like the tokenizer, these are tried once here. Otherwise each dump would fail on them, and
  // count as unreadable.
  requireSoundSettings(session.settings());
  deviceDescription();
}

Checker::~Checker() = default;

void Checker::checkAll(const Next& next, const Take& take, const Progress& progress) {
  // Lines that wait for a slow file before them are small, so many of them may wait.
  constexpr size_t linesPerWorker = 32;
  FirstFailure failure;

  const auto fetch = [&](tbb::flow_control& flow) {
    std::optional<std::string> path;
    failure.guard([&] { path = next(); });
    if (!path) {
      flow.stop();
    }
    return path.value_or("");
  };
  const auto check = [&](const std::string& path) {
    Progress own([&](std::string_view /*stage*/, double /*share*/) {
      if (progress.cancelled() || failure.hasHappened()) {
        throw Cancelled();
      }
    });
    CheckedFile checked;
    // Without isolation, a thread that waits for its kernel would start on another file, and hold
    // both in memory.
    tbb::this_task_arena::isolate([&] {
      failure.guard([&] {
        own.report({}, 0);
        const session::Session& session = workers_->sessions.local();
        checked.line = session.run(
            own, [&](const Context& context) { return checkFile(context, session, path); });
        checked.record = std::get<Record>(parseReportLine(checked.line));
      });
    });
    return checked;
  };
  const auto deliver = [&](CheckedFile checked) {
    failure.guard([&] { take(std::move(checked)); });
  };

  workers_->arena.execute([&] {
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(linesPerWorker * workers_->count,
                           tbb::make_filter<void, std::string>(Mode::serial_in_order, fetch) &
                               tbb::make_filter<std::string, CheckedFile>(Mode::parallel, check) &
                               tbb::make_filter<CheckedFile, void>(Mode::serial_in_order, deliver));
  });
  failure.rethrow();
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
