#pragma once

#include <memory>

#include <QTimer>

#include "app/gui/document/job_runner.h"
#include "engine/audit/run_source.h"

namespace batchscope::gui {

/// Checks the files of a run on a thread of its own, so that a batch opens at once while thousands
/// are being checked.
class RunWatcher : public QObject {
  Q_OBJECT

 public:
  explicit RunWatcher(QObject* parent = nullptr);

  /// Sets the source to watch, or stops watching if it is null. Work starts with the next `look`.
  void setSource(std::shared_ptr<audit::RunSource> source);

  /// Checks the source's files with these settings and this tokenizer. Does nothing if the source
  /// has been asked with the same ones already.
  void look(const Settings& settings, const tokenizer::SharedTokenizer& loaded);

  void setFollowing(bool follows);

  /// Stops the work, and keeps what has been checked so far.
  void cancel();

  bool isBusy() const { return jobs_.isBusy(); }

 Q_SIGNALS:
  void progressed(const QString& stage, double share);
  void advanced(const batchscope::audit::RunNews& news);
  void failed(const QString& message);

 private:
  void advance();
  void lookAgainLater();

  JobRunner jobs_;
  QTimer timer_;
  std::shared_ptr<audit::RunSource> source_;
  std::optional<audit::Look> look_;
  bool follows_ = false;
};

}  // namespace batchscope::gui
