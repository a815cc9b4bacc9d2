#include "app/gui/document/dataset_watcher.h"

namespace batchscope::gui {
namespace {

constexpr const char* datasetJob = "scan";

/// Turns the results of a scan into pictures, and keeps those of the splits that are done.
class PictureMaker {
 public:
  std::vector<widgets::SharedPicture> picturesOf(const scan::DatasetScan& scanned) {
    pictures_.resize(scanned.splits.size());
    for (size_t index = 0; index < pictures_.size(); ++index) {
      if (!pictures_[index] || pictures_[index]->scan.profile != scanned.splits[index].profile) {
        pictures_[index] = std::make_shared<const widgets::SplitPicture>(scanned.splits[index]);
      }
    }
    return pictures_;
  }

 private:
  std::vector<widgets::SharedPicture> pictures_;
};

}  // namespace

DatasetWatcher::DatasetWatcher(QObject* parent) : QObject(parent) {
  // The scan opens its own devices.
  jobs_.setSession(sessionOnCpu());
  connect(&jobs_, &JobRunner::progressed, this, [this](const QString& stage, double share) {
    if (isBusy()) {
      deliverMail();
      Q_EMIT progressed(stage, share);
    }
  });
}

void DatasetWatcher::look(const std::shared_ptr<const session::LargeInput>& dataset,
                          const Settings& settings, const tokenizer::SharedTokenizer& loaded) {
  if (mailbox_ && settings == settings_ && loaded == tokenizer_) {
    return;
  }
  mailbox_ = std::make_shared<Mailbox>();
  settings_ = settings;
  tokenizer_ = loaded;
  jobs_.submit(
      datasetJob,
      [dataset, mailbox = mailbox_,
       session = session::Session(settings).withTokenizer(loaded)](const Context& context) {
        const scan::Dataset opened = session.openDataset(dataset->path, context.progress);
        PictureMaker maker;
        const auto post = [&](const scan::DatasetScan& soFar) {
          DatasetNews news{maker.picturesOf(soFar), opened.notes};
          const std::scoped_lock lock(mailbox->mutex);
          mailbox->news = std::move(news);
        };
        return DatasetNews{maker.picturesOf(scanDataset(opened, {.watch = post}, context.progress)),
                           opened.notes, true};
      },
      [this](const DatasetNews& news) {
        mailbox_->news.reset();
        Q_EMIT advanced(news);
      },
      [this](const QString& message) {
        deliverMail();
        Q_EMIT failed(message);
      });
}

void DatasetWatcher::forget() {
  jobs_.drop(datasetJob);
  mailbox_.reset();
}

void DatasetWatcher::deliverMail() {
  std::unique_lock lock(mailbox_->mutex);
  const std::optional<DatasetNews> news = std::exchange(mailbox_->news, std::nullopt);
  lock.unlock();
  if (news) {
    Q_EMIT advanced(*news);
  }
}

}  // namespace batchscope::gui
