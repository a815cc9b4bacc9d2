#include "engine/formats/temporary_path.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

namespace batchscope::formats {
namespace {

/// A signal handler may do next to nothing, so it wakes a thread that does the removing.
struct Temporaries {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;
  bool wantsWatcher = false;
  sem_t interrupted{};
  std::atomic<int> signal = 0;
};

/// It is never destroyed, since the watcher outlives `main`.
Temporaries& temporaries() {
  static auto* const all = new Temporaries;
  return *all;
}

void wakeWatcher(int signal) {
  temporaries().signal = signal;
  sem_post(&temporaries().interrupted);
}

void removeAllWhenInterrupted() {
  Temporaries& all = temporaries();
  while (sem_wait(&all.interrupted) != 0) {
  }
  // The lock is held to the end, so that nothing new is made.
  const std::scoped_lock lock(all.mutex);
  for (const std::filesystem::path& path : all.paths) {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::ignore = std::signal(all.signal, SIG_DFL);
  std::ignore = std::raise(all.signal);
}

void startWatcher() {
  sem_init(&temporaries().interrupted, 0, 0);
  std::thread(removeAllWhenInterrupted).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that was ignored, as nohup ignores SIGHUP, stays so.
    if (std::signal(signal, wakeWatcher) == SIG_IGN) {
      std::ignore = std::signal(signal, SIG_IGN);
    }
  }
}

}  // namespace

TemporaryPath::TemporaryPath(const std::function<std::filesystem::path()>& make) {
  Temporaries& all = temporaries();
  const std::scoped_lock lock(all.mutex);
  // Most commands write nothing, and need not start a thread.
  if (std::exchange(all.wantsWatcher, false)) {
    startWatcher();
  }
  path_ = *all.paths.insert(make()).first;
}

TemporaryPath::~TemporaryPath() {
  Temporaries& all = temporaries();
  const std::scoped_lock lock(all.mutex);
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  all.paths.erase(path_);
}

void removeTemporariesOnInterrupt() {
  const std::scoped_lock lock(temporaries().mutex);
  temporaries().wantsWatcher = true;
}

}  // namespace batchscope::formats
