#include "app/gui/document/job_runner.h"

#include <algorithm>
#include <chrono>

#include <QCoreApplication>
#include <QEvent>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {

session::Session sessionOnCpu() {
  return session::Session(Settings().setText(options::device, "cpu"));
}

struct JobRunner::Job {
  Job(session::Session own, Progress::Listener listener)
      : session(std::move(own)), progress(std::move(listener)) {}

  void run() {
    try {
      delivery = session.run(progress, [this](const Context& context) {
        const auto start = std::chrono::steady_clock::now();
        Delivery result = task(context);
        taken = std::chrono::steady_clock::now() - start;
        return result;
      });
      deviceDescription = session.deviceDescription();
    } catch (const std::exception& exception) {
      failure = explain(exception);
    }
    notice = session.takeNotice();
  }

  std::string tag;
  session::Session session;
  Task task;
  OnFailure onFailure;
  Progress progress;

  Delivery delivery;
  std::string failure;
  std::optional<std::string> notice;
  std::string deviceDescription;
  std::chrono::duration<double, std::milli> taken{};
};

JobRunner::JobRunner(QObject* parent)
    : QObject(parent), worker_([this](const std::stop_token& stop) { serve(stop); }) {}

JobRunner::~JobRunner() {
  for (const auto& [tag, job] : newest_) {
    job->progress.cancel();
  }
}

void JobRunner::enqueue(const std::string& tag, Task task, OnFailure onFailure) {
  auto job = std::make_shared<Job>(
      session_, [this](std::string_view stage, double share) { postProgress(stage, share); });
  job->tag = tag;
  job->task = std::move(task);
  job->onFailure = std::move(onFailure);

  if (const std::shared_ptr<Job> replaced = std::exchange(newest_[tag], job)) {
    replaced->progress.cancel();
  }
  {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(job));
  }
  queued_.notify_one();
  announceBusy();
}

void JobRunner::drop(const std::string& tag) {
  if (const auto entry = newest_.extract(tag)) {
    entry.mapped()->progress.cancel();
    announceBusy();
  }
}

bool JobRunner::isRunning(std::string_view tagStart) const {
  return std::ranges::any_of(
      newest_, [tagStart](const auto& job) { return job.first.starts_with(tagStart); });
}

void JobRunner::cancelAll() {
  for (const auto& [tag, job] : std::exchange(newest_, {})) {
    job->progress.cancel();
    job->onFailure(tr("Cancelled."));
  }
  announceBusy();
  Q_EMIT cancelled();
}

void JobRunner::customEvent(QEvent* /*event*/) {
  std::vector<std::shared_ptr<Job>> finished;
  std::optional<ProgressNews> progress;
  {
    const std::scoped_lock lock(mutex_);
    finished.swap(finished_);
    progress.swap(progress_);
    wakePosted_ = false;
  }
  if (progress) {
    Q_EMIT progressed(widgets::shown(progress->stage), progress->share);
  }
  for (const std::shared_ptr<Job>& job : finished) {
    deliver(*job);
  }
  announceBusy();
}

void JobRunner::deliver(Job& job) {
  if (job.notice) {
    Q_EMIT fellBack(widgets::shown(*job.notice));
  }
  // The job may have been replaced or dropped after the worker was done with it.
  if (job.progress.cancelled()) {
    return;
  }
  newest_.erase(job.tag);
  if (!job.delivery) {
    job.onFailure(widgets::shown(job.failure));
    return;
  }
  deviceDescription_ = widgets::shown(job.deviceDescription);
  milliseconds_ = job.taken.count();
  job.delivery();
}

void JobRunner::announceBusy() {
  if (std::exchange(announcedBusy_, isBusy()) != isBusy()) {
    Q_EMIT busyChanged(isBusy());
  }
}

void JobRunner::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queued_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    std::shared_ptr<Job> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    if (!job->progress.cancelled()) {
      job->run();
    }
    lock.lock();
    finished_.push_back(std::move(job));
    wakeGui();
  }
}

void JobRunner::postProgress(std::string_view stage, double share) {
  const std::scoped_lock lock(mutex_);
  if (!progress_ || progress_->share != share || progress_->stage != stage) {
    progress_ = ProgressNews{std::string(stage), share};
    wakeGui();
  }
}

/// Asks the GUI thread to look at the mailbox. The mutex must be held.
void JobRunner::wakeGui() {
  if (!std::exchange(wakePosted_, true)) {
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
  }
}

}  // namespace batchscope::gui
