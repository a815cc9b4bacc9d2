#pragma once

#include <mutex>

#include "app/gui/document/job_runner.h"
#include "widgets/dataset/dataset_state.h"

namespace batchscope::gui {

struct DatasetNews {
  std::vector<widgets::SharedPicture> splits;
  std::vector<std::string> notes;
  bool isFinal = false;
};

/// Scans a dataset on threads of its own, so that a row opens at once while millions are being
/// checked.
class DatasetWatcher : public QObject {
  Q_OBJECT

 public:
  explicit DatasetWatcher(QObject* parent = nullptr);

  /// Scans the dataset with these settings and this tokenizer, unless it has been asked to with the
  /// same ones already.
  void look(const std::shared_ptr<const session::LargeInput>& dataset, const Settings& settings,
            const tokenizer::SharedTokenizer& loaded);

  /// Calls off the scan without emitting a signal, so that the next `look` starts a new one.
  void forget();

  /// Stops the scan, which then counts as failed.
  void cancel() { jobs_.cancelAll(); }

  bool isBusy() const { return jobs_.isBusy(); }

  double milliseconds() const { return jobs_.milliseconds(); }

 Q_SIGNALS:
  void progressed(const QString& stage, double share);
  void advanced(const batchscope::gui::DatasetNews& news);
  void failed(const QString& message);

 private:
  /// The scan leaves its results so far here.
  struct Mailbox {
    std::mutex mutex;
    std::optional<DatasetNews> news;
  };

  void deliverMail();

  std::shared_ptr<Mailbox> mailbox_;
  Settings settings_;
  tokenizer::SharedTokenizer tokenizer_;
  JobRunner jobs_;
};

}  // namespace batchscope::gui
