#include "app/gui/document/run_watcher.h"

#include <algorithm>

namespace batchscope::gui {
namespace {

constexpr const char* watchJob = "run";

/// A busy cluster file system can stall a writer for many seconds.
constexpr std::chrono::seconds patienceWhileFollowing(60);

}  // namespace

RunWatcher::RunWatcher(QObject* parent) : QObject(parent) {
  // The source opens its own devices.
  jobs_.setSession(sessionOnCpu());
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &RunWatcher::advance);
  connect(&jobs_, &JobRunner::progressed, this, &RunWatcher::progressed);
}

void RunWatcher::setSource(std::shared_ptr<audit::RunSource> source) {
  jobs_.drop(watchJob);
  timer_.stop();
  source_ = std::move(source);
  look_.reset();
}

void RunWatcher::look(const Settings& settings, const tokenizer::SharedTokenizer& loaded) {
  if (!look_ || look_->settings != settings || look_->tokenizer != loaded) {
    look_ = {settings, loaded};
    advance();
  }
}

void RunWatcher::setFollowing(bool follows) {
  follows_ = follows;
  advance();
}

void RunWatcher::cancel() {
  jobs_.cancelAll();
}

void RunWatcher::advance() {
  timer_.stop();
  if (!source_ || !look_) {
    return;
  }
  look_->patience = follows_ ? patienceWhileFollowing : std::chrono::seconds(0);
  jobs_.submit(
      watchJob,
      [source = source_, look = *look_](const Context& context) {
        return source->advance(look, context.progress);
      },
      [this](const audit::RunNews& news) {
        if (news.pending > 0) {
          advance();
        } else {
          lookAgainLater();
        }
        Q_EMIT advanced(news);
      },
      [this](const QString& message) {
        lookAgainLater();
        Q_EMIT failed(message);
      });
}

/// Schedules the next look while the run is followed. The longer the last look took, the longer is
/// the pause, so a folder with many files is polled less often.
void RunWatcher::lookAgainLater() {
  constexpr double leastPause = 500;
  if (follows_) {
    timer_.start(static_cast<int>(std::max(leastPause, 3 * jobs_.milliseconds())));
  }
}

}  // namespace batchscope::gui
