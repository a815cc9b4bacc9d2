#include "engine/audit/checker.h"

#include <atomic>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "engine/audit/declarations.h"
#include "engine/audit/file_check.h"
#include "engine/audit/report_lines.h"
#include "engine/intake/mapping.h"
#include "engine/positions/choose_model.h"
#include "kernels/device/device_runner.h"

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

/// Else each dump would fail on them, and count as unreadable.
void requireSoundFlags(const Settings& settings) {
  withoutIgnored({}, settings);
  intake::mappingsOf(settings);
  Progress unwatched;
  if (const std::optional<positions::Model> model = positions::namedModel(settings, unwatched)) {
    positions::namedVariant(settings, *model);
  }
}

}  // namespace

struct Checker::Workers {
  explicit Workers(const Settings& settings)
      : count(static_cast<int>(
            settings.integerIfAny(jobsOption).value_or(tbb::this_task_arena::max_concurrency()))),
        arena(count),
        devices([name = settings.text(options::device)] { return DeviceRunner(name); }) {
    // More jobs than cores pay where the time goes in waiting for a file server.
    if (count > tbb::this_task_arena::max_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
  }

  int count;
  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
  tbb::enumerable_thread_specific<DeviceRunner> devices;
};

Checker::Checker(Settings settings, Settings fallbacks)
    : settings_(std::move(settings)),
      fallbacks_(std::move(fallbacks)),
      workers_(std::make_unique<Workers>(settings_)) {
  requireSoundFlags(settings_);
  deviceDescription();
}

Checker::~Checker() = default;

void Checker::checkAll(const Next& next, const Take& take, const Progress& progress) {
  // Lines that wait for a slow file before them are small, so many may.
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
    // Else a thread that waits for its kernel would start on another file, and hold both in memory.
    tbb::this_task_arena::isolate([&] {
      failure.guard([&] {
        own.report({}, 0);
        checked.line = workers_->devices.local().run(
            [&](Device& device) { return checkFile({device, own}, path, settings_, fallbacks_); });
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
  return workers_->arena.execute([this] { return workers_->devices.local().description(); });
}

std::optional<std::string> Checker::takeNotice() {
  std::optional<std::string> notice;
  for (DeviceRunner& devices : workers_->devices) {
    notice = std::max(notice, devices.takeNotice());
  }
  return notice;
}

}  // namespace batchscope::audit
