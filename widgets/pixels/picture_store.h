#pragma once

#include <memory>
#include <set>

#include <QCache>
#include <QImage>
#include <QObject>

#include "engine/pixels/pixels.h"

namespace batchscope::widgets {

/// Names one frame of one of a gallery's pictures, at one of two sizes.
struct PictureKey {
  auto operator<=>(const PictureKey&) const = default;

  int64_t place = 0;
  int64_t frame = 0;
  bool isLarge = false;
};

inline size_t qHash(const PictureKey& key, size_t seed = 0) {
  return qHashMulti(seed, key.place, key.frame, key.isLarge);
}

/// Holds the pictures of a batch that views have asked for. Its owner restores them, since painting
/// runs no kernel.
class PictureStore : public QObject {
  Q_OBJECT

 public:
  explicit PictureStore(QObject* parent = nullptr);

  /// Restores one picture. The image's text under the key "undone" names the normalisation that was
  /// undone. Any thread may call this.
  static QImage restore(const Context& context, const pixels::PixelsSummary& summary,
                        PictureKey key);

  /// Starts again with other pictures, or with none, and asks for the first thumbnails.
  void setSummary(std::shared_ptr<const pixels::PixelsSummary> summary);

  const std::shared_ptr<const pixels::PixelsSummary>& summary() const { return summary_; }

  /// Returns the gallery, which is empty if there is no summary.
  const pixels::Gallery& gallery() const;

  /// Returns a picture if it is there. Otherwise it returns a smaller one or a null image, and the
  /// picture is asked for.
  QImage image(PictureKey key);

  /// Asks for a picture at once, unless it is there.
  void ask(PictureKey key);

  /// Returns the next few that are asked for, the large ones first.
  std::vector<PictureKey> nextWanted() const;
  void keep(PictureKey key, const QImage& image);

 Q_SIGNALS:
  void wanted();
  /// Pictures have come, or all have gone.
  void changed();

 private:
  bool note(PictureKey key);

  std::shared_ptr<const pixels::PixelsSummary> summary_;
  QCache<PictureKey, QImage> images_;
  std::set<PictureKey> wanted_;
};

/// Returns the largest rectangle of a picture's proportions that fits at the left of `room`.
QRect fittedInto(const QRect& room, QSize picture);

}  // namespace batchscope::widgets
