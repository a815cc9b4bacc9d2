#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <QObject>

#include "engine/session/session.h"

namespace batchscope::gui {

/// Returns a session for a runner whose jobs need no device, or open their own.
session::Session sessionOnCpu();

/// Runs engine calls off the GUI thread, one at a time. A job replaces the one of the same tag, and
/// a replaced job's result is never delivered.
///
/// It is a plain thread with a mailbox, since QThreadPool drowns ThreadSanitizer in false reports.
class JobRunner : public QObject {
  Q_OBJECT

 public:
  using OnFailure = std::function<void(const QString& message)>;

  explicit JobRunner(QObject* parent = nullptr);
  ~JobRunner() override;

  /// `work(context)` runs on the worker, perhaps twice, so it must own what it reads. Its result
  /// goes to `onDone`, on the GUI thread.
  template <class Work, class OnDone>
  void submit(const std::string& tag, Work work, OnDone onDone, OnFailure onFailure) {
    enqueue(
        tag,
        [work = std::move(work), onDone = std::move(onDone)](const Context& context) -> Delivery {
          return [onDone, result = work(context)]() mutable { onDone(std::move(result)); };
        },
        std::move(onFailure));
  }

  /// Calls off a job, and calls neither of its callbacks.
  void drop(const std::string& tag);

  /// Calls off every job, and reports each as a failure with the message "Cancelled."
  void cancelAll();

  /// The jobs from now on run on the device of this session.
  void setSession(session::Session session) { session_ = std::move(session); }

  bool isBusy() const { return !newest_.empty(); }

  /// Returns whether a job whose tag starts with `tagStart` has yet to be delivered.
  bool isRunning(std::string_view tagStart) const;

  /// These return the device and the time of the job that was delivered last.
  const QString& deviceDescription() const { return deviceDescription_; }

  double milliseconds() const { return milliseconds_; }

 Q_SIGNALS:
  void busyChanged(bool busy);

  /// All jobs were called off, so work that runs elsewhere should stop too.
  void cancelled();

  void progressed(const QString& stage, double share);

  /// The work has moved to the CPU.
  void fellBack(const QString& notice);

 protected:
  void customEvent(QEvent* event) override;

 private:
  using Delivery = std::function<void()>;
  using Task = std::function<Delivery(const Context&)>;
  struct Job;

  struct ProgressNews {
    std::string stage;
    double share = 0;
  };

  void enqueue(const std::string& tag, Task task, OnFailure onFailure);
  void deliver(Job& job);
  void announceBusy();

  // These three run on the worker thread.
  void serve(const std::stop_token& stop);
  void postProgress(std::string_view stage, double share);
  void wakeGui();

  session::Session session_;
  QString deviceDescription_;
  double milliseconds_ = 0;
  bool announcedBusy_ = false;
  std::map<std::string, std::shared_ptr<Job>> newest_;

  std::mutex mutex_;  ///< The mutex guards the five members below.
  std::condition_variable_any queued_;
  std::deque<std::shared_ptr<Job>> queue_;
  std::vector<std::shared_ptr<Job>> finished_;
  std::optional<ProgressNews> progress_;
  bool wakePosted_ = false;

  std::jthread worker_;
};

}  // namespace batchscope::gui
