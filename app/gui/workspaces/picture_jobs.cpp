#include "app/gui/workspaces/picture_jobs.h"

namespace batchscope::gui {
namespace {

using widgets::PictureKey;
using widgets::PictureStore;

void restoreNextPictures(PictureStore& store, JobRunner& jobs, const std::string& tag) {
  const std::vector<PictureKey> keys = store.nextWanted();
  if (keys.empty()) {
    jobs.drop(tag);
    return;
  }
  const auto take = [&store, &jobs, tag, keys](const std::vector<QImage>& images) {
    for (size_t index = 0; index < keys.size(); ++index) {
      store.keep(keys[index], images[index]);
    }
    restoreNextPictures(store, jobs, tag);
    Q_EMIT store.changed();
  };
  jobs.submit(
      tag,
      [summary = store.summary(), keys](const Context& context) {
        std::vector<QImage> images;
        images.reserve(keys.size());
        for (const PictureKey key : keys) {
          images.push_back(PictureStore::restore(context, *summary, key));
        }
        return images;
      },
      take,
      // After a failure, as when the file has changed, empty pictures are kept, so that the store
      // does not ask again and again. The window reports a changed file elsewhere.
      [take, count = keys.size()](const QString& /*message*/) {
        take(std::vector<QImage>(count));
      });
}

}  // namespace

void servePictures(PictureStore& store, JobRunner& jobs, const std::string& tag) {
  QObject::connect(&store, &PictureStore::wanted, &jobs,
                   [&store, &jobs, tag] { restoreNextPictures(store, jobs, tag); });
}

}  // namespace batchscope::gui
